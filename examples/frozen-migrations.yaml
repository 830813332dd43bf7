# Committed migrations are frozen, and new ones are free.
rules:
  - id: frozen-migrations
    event: PreToolUse
    writes: migrations/**
    run: [git, --literal-pathspecs, ls-tree, --name-only, HEAD, --, "{{call.matched}}"]
    # Git lists those that are committed. Any complaint of its denies too, but for a repository with no commit yet.
    when: run.output != "" and not (run.failed and run.output matches "HEAD")
    then: deny
    message: "Committed migrations must not change. Add a new one instead.\n{{run.output}}"
    examples:
      hit: [{ command: sed -i s/a/b/ migrations/001.sql, run: { output: migrations/001.sql } }]
      miss: [cat migrations/001.sql, { command: touch migrations/002.sql, run: { output: "" } }]
