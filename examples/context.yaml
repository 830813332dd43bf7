# Tell the model what a command prints, when a conversation starts and with each prompt.
rules:
  - id: current-branch
    event: [SessionStart, UserPromptSubmit]
    run: [git, branch, --show-current]
    when: not run.failed and run.output != ""
    then: context
    message: "The current git branch is {{run.output}}."
    examples:
      hit: [{ run: { output: main } }]
      miss: [{ run: { output: "" } }, { run: { code: 128, output: not a git repository } }]
