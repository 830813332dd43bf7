# The agent sees a placeholder for each secret in a tool's result, and does not write one back unnoticed.
rules:
  - id: mask-result
    event: PostToolUse
    # What a host tells the model of an edit is a short receipt, and not the file.
    when: not ("Edit" in event.tool_aliases or "Write" in event.tool_aliases) and call.output_secrets
    then: replace
    message: "{{call.output}}"
    examples:
      hit: ["DATABASE_URL=postgres://shop:Zk8qT2vLw9Xr@db.example.com/shop"]
      miss: [PORT=3000, "token = os.environ['TOKEN']"]

  - id: mask-write-back
    event: PreToolUse
    adds: '\[REDACTED:[a-z]'
    then: ask
    message: &placeholder A [REDACTED:…] mark only hides a real value from you, and writing it would lose that value.
    advice: Change the other lines with a targeted edit, or refer to the secret by its variable.
    examples:
      hit:
        - { tool_name: Write, tool_input: { file_path: .env, content: "KEY=[REDACTED:api-key]\n" } }
        - echo 'KEY=[REDACTED:api-key]' >> .env
      miss: [echo PORT=3000 >> .env]

  # For the writes whose lines cannot be worked out, and for other places that keep a value.
  - id: mask-pass-on
    event: PreToolUse
    tools: Bash|RunCode|mcp__.*
    when: tool_input matches "\[REDACTED:[a-z]" and not call.readonly
    then: ask
    message: *placeholder
    examples:
      hit: ["sed -i 's/^KEY=.*/KEY=[REDACTED:api-key]/' .env", "gh secret set KEY --body '[REDACTED:api-key]'"]
      miss: ["grep -rF '[REDACTED:api-key]' docs", sed -i s/3000/4000/ .env]
