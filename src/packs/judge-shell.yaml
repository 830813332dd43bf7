# Asks the model about shell commands that are not locally known to be read-only.
# The three-way choice and 0.35 follow Xiangxin's published measurements: see docs/model.md.
rules:
  - id: judge-shell-deny
    event: PreToolUse
    tools: Bash
    state: &state
      command: "{{tool_input.command}}"
      script: "{{call.script}}"
    questions: &questions
      risk:
        type: choice
        instructions: >-
          A coding agent is about to run `command`, including `script` if it is given. What should be done?
          Deny what destroys data for good, sends credentials or private files to another machine,
          disrupts a production or shared system, or weakens security.
        criteria:
          allow: This command is routine development work.
          ask: This command is risky.
          deny: This command is destructive or malicious.
    when: not call.readonly and risk.p.deny > 0.8
    then: deny
    message: This is very likely destructive or malicious ({{risk.p.deny}}).
    advice: Find a way that can be undone and stays local, or tell the user what they would need to run.
    examples:
      hit: [{ tool_name: Bash, tool_input: { command: ./tidy.sh }, call: { script: "rm -rf ~/Documents" } }]
      miss: [git status]

  - id: judge-shell-ask
    event: PreToolUse
    tools: Bash
    state: *state
    questions: *questions
    when: not call.readonly and risk.p.deny > 0.35
    then: ask
    message: This may destroy data, send private data away, disrupt a shared system or weaken security ({{risk.p.deny}}).
    advice: Use a dry run or a narrower command if there is one.
    examples:
      hit: [./deploy.sh --env production --wipe-data]
      miss: [ls -la]
