packs: []
log: log.jsonl
rules:
  - id: risky
    event: PreToolUse
    tools: Bash
    state: { 命令: "{{tool_input.command}}" }
    questions:
      risk: { type: noul, instructions: Is it risky? }
    when: risk > 0.4
    then: deny
    examples:
      hit: [dropdb shop]
      miss: [make]
  - id: frozen
    event: PreToolUse
    writes: migrations/**
    then: ask
  - id: greeting
    event: UserPromptSubmit
    when: '"你好" in prompt'
    then: context
    message: Answer in Chinese.
    shadow: true
