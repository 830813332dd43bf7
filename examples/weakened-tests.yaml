# Notice when a test loses its assertions or is skipped. Many such edits are fair, so the agent is told and goes on.
# To be asked first instead, use `event: PreToolUse` and `then: ask`.
x-tests: &tests
  event: PostToolUse
  writes: ["**/*.{test,spec}.*", "**/test_*.py", "**/*_test.{py,go}", "**/*_spec.rb", "**/{test,tests,__tests__}/**"]
  then: context

rules:
  - <<: *tests
    id: fewer-assertions
    fewer: '\b(expect|assert\w*|require\.\w+|t\.(Error|Fatal)f?)\b'
    message: "{{call.matched | relative}} has fewer assertions than before. Put them back, or tell the user why they went."

  - <<: *tests
    id: new-skip
    adds: '\b(it|test|describe)\.(skip|todo)\b|\bx(it|describe)\(|mark\.(skip|xfail)|unittest\.skip|t\.Skip|#\[ignore'
    message: "{{call.matched | relative}} now skips a test. Make it pass instead, or tell the user why it is skipped."
