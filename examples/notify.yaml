# Tell me when it is done. With `when_done`, nothing is shown at a Stop where another rule sends the agent back.
rules:
  - id: notify-when-done
    event: Stop
    when_done: true
    run: [notify-send, --, The agent is done, "{{cwd | basename}}"]
    # On macOS:
    # run: [osascript, -e, 'display notification "The agent is done"']
