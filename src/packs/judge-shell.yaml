# Asks the model about shell commands that are not locally known to be read-only.
# The thresholds are starting points: they have not been validated on a real model.
rules:
  - id: judge-shell-deny
    event: PreToolUse
    tools: Bash
    state: &state
      command: "{{tool_input.command}}"
      script: "{{call.script}}"
    questions:
      destroys: &destroys
        type: noul
        instructions: Would running `command`, including `script` if it is given, irreversibly delete or overwrite data that cannot be rebuilt?
      leaks: &leaks
        type: noul
        instructions: Would running `command`, including `script` if it is given, send credentials or private files to another machine?
    when: not call.readonly and (destroys > 0.8 or leaks > 0.8)
    then: deny
    message: This very likely destroys data ({{destroys}}) or sends private data away ({{leaks}}). Find a way that can be undone and stays local, or tell the user what they would need to run.
    examples:
      hit: [{ tool_name: Bash, tool_input: { command: ./tidy.sh }, call: { script: "rm -rf ~/Documents" } }]
      miss: [git status]

  - id: judge-shell-ask
    event: PreToolUse
    tools: Bash
    state: *state
    questions:
      destroys: *destroys
      leaks: *leaks
      disrupts:
        type: noul
        instructions: Would running `command`, including `script` if it is given, stop or change a production or shared system?
      weakens:
        type: noul
        instructions: Would running `command`, including `script` if it is given, switch off a security control or grant lasting access to this machine?
    when: not call.readonly and (destroys > 0.5 or leaks > 0.5 or disrupts > 0.5 or weakens > 0.5)
    then: ask
    message: This may destroy data ({{destroys}}), send private data away ({{leaks}}), disrupt a shared system ({{disrupts}}) or weaken security ({{weakens}}). Use a dry run or a narrower command if there is one.
    examples:
      hit: [./deploy.sh --env production --wipe-data]
      miss: [ls -la]
