# Contact only listed hosts: with a fetch tool, curl, git, ssh and their like.
rules:
  - id: listed-domains
    event: PreToolUse
    reaches:
      ["*", "!github.com", "!*.github.com", "!*.githubusercontent.com", "!docs.python.org", "!localhost", "!127.0.0.1"]
    then: deny
    message: "Only listed domains may be fetched, with the address written out. This would contact: {{call.reaches}}."
    examples:
      hit:
        - { tool_name: WebFetch, tool_input: { url: "https://github.com.example.com/" } }
        - curl https://github.com@example.com/
        - curl -s https://github.com/a example.com
        - wget "$ADDRESS"
      miss:
        - { tool_name: WebFetch, tool_input: { url: "https://docs.python.org/3/" } }
        - curl -fsSL -o out.json https://api.github.com/repos/a/b
        - curl "http://localhost:$PORT/health"
        - echo https://example.com
