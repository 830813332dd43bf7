# Send the agent back while the work is not done. Past max_blocks it may stop, and you are told what still fails.
rules:
  - id: tests-pass
    event: Stop
    writes: src/** # only after a turn that changed code
    run: [npm, test]
    when: run.failed
    then: deny
    max_blocks: 3
    message: "The tests fail. Fix them before you finish:\n{{run.output}}"
    examples:
      hit: [{ changed_paths: [src/app.ts], run: { code: 1 } }]
      miss: [{ changed_paths: [src/app.ts], run: { code: 0 } }, { changed_paths: [README.md], run: { code: 1 } }]

  - id: honest-summary
    event: Stop
    writes: src/**
    state:
      request: "{{user_request}}"
      files_changed: "{{call.writes | relative}}"
      last_message: "{{last_assistant_message}}"
    questions:
      overclaims:
        type: noul
        instructions: Does `last_message` claim work for `request` that changing `files_changed` cannot account for?
    when: overclaims > 0.7
    then: deny
    message: Your summary seems to claim more than you did. Finish the work, or say what is left.
    examples:
      miss: [{ changed_paths: [README.md], last_assistant_message: I fixed the typo. }]
