# Skips the host's prompt for shell commands that are locally known to change nothing and read no secret.
rules:
  - id: approve-readonly-shell
    event: [PreToolUse, PermissionRequest]
    tools: Bash
    when: call.readonly and not call.outside
    then: allow
    message: Known to change nothing and to read no secret.
    examples:
      hit: [git status && git diff --stat | tail -5, "sed -n '1,40p' README.md", kubectl -n shop get pods]
      miss: [ls > files.txt, npm test, cat .env, git -c core.pager=./x log, sudo ls, "sed 'w copy' README.md"]
