rules:
  # Change a call before it runs. Both forms are judged, and the host still prompts as it usually would.
  - id: sandbox-reports
    event: PreToolUse
    tools: Write
    writes: reports/**
    then: rewrite
    input:
      file_path: sandbox/{{tool_input.file_path | relative}}
    examples:
      hit: [{ tool_name: Write, tool_input: { file_path: reports/sales.md } }]
      miss: [{ tool_name: Write, tool_input: { file_path: src/app.ts } }]

  # Change what the model gets back.
  - id: hide-customers
    event: PostToolUse
    reads: data/customers.csv
    then: replace
    message: Customer records are hidden. The columns are id, name and email.
    examples:
      hit: [head data/customers.csv]
      miss: [head data/products.csv]

  # End the turn.
  - id: no-release
    event: PreToolUse
    runs: make release
    then: halt
    message: Releases are made by a person, so the agent was stopped.
    examples:
      hit: [make test && make release]
      miss: [make test]
