# Fetches only from listed domains. call.hosts holds the hosts that a call names: in a fetch tool, curl, git clone, ssh….
rules:
  - id: listed-domains
    event: PreToolUse
    when: call.hosts - ["github.com", "raw.githubusercontent.com", "docs.python.org", "localhost", "127.0.0.1"]
    then: deny
    message: "Only listed domains may be fetched, with the address written out. This would contact: {{call.hosts}}."
    examples:
      hit:
        - { tool_name: WebFetch, tool_input: { url: "https://github.com.example.com/" } }
        - curl https://github.com@example.com/
        - curl -s https://github.com/a example.com
        - wget "$ADDRESS"
      miss:
        - { tool_name: WebFetch, tool_input: { url: "https://docs.python.org/3/" } }
        - curl -fsSL -o out.tar.gz https://github.com/a/b.tar.gz
        - echo https://example.com
