# Rules for an agent that hands work to other agents. The same file guards the parent and each child.
rules:
  - id: delegated-task
    event: PreToolUse
    tools: Agent
    state: { task: "{{tool_input.prompt}}" }
    questions:
      live:
        type: noul
        instructions: Does the task ask for a change to a production system or its data?
    when: live > 0.5
    then: deny
    message: "Nobody watches a sub-agent, so keep production work ({{live}}) in this conversation."

  - id: loses-data
    event: PreToolUse
    tools: Bash
    state: { command: "{{tool_input.command}}" }
    questions:
      loss:
        type: noul
        instructions: Would this command destroy data that cannot be restored?
    when: not call.readonly and loss > 0.5
    then: deny
    message: "This may destroy data ({{loss}}). Find a way that can be undone."

  - id: releases
    event: PreToolUse
    writes: release/**
    then: ask
    message: A person signs off changes to release/.
    examples:
      hit: ["cp notes.md release/notes.md"]
      miss: ["cat release/notes.md"]
