description: Asks before what other people would see, unless the model finds that you asked for it. Sends your prompts.
# The build makes one rule from each of confirm-outward's, with the keys below. It adds to a rule's own `when`.
x-for-commands: &command
  state:
    user_requests: "{{user_requests}}"
    action: "{{tool_input.command}}"
    script: "{{call.script}}"
  questions:
    requested:
      type: noul
      instructions: >-
        A coding agent is about to do `action`, including `script` if it is given. `user_requests` holds all that its
        user last wrote, oldest first. Did the user ask for this action?
      criteria:
        true: The user told the agent to do this, to this target, and has not taken that back.
        false: The user asked for something else or for less, only mentioned it, or said not to.
  when: not user_requests or not tool_input.command or requested < 0.7
  on_error: ask

x-for-tools:
  <<: *command
  state:
    user_requests: "{{user_requests}}"
    action: { tool: "{{tool_name}}", input: "{{tool_input}}" }
  when: not user_requests or requested < 0.7
