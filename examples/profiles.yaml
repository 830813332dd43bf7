# Rules for one step of a workflow. Activate a profile with --profile NAME, with XIANGXIN_HOOKS_PROFILE=NAME,
# or with a line [xiangxin: NAME] in the prompt. The profile read-only is built in.
rules:
  - id: docs-only
    profile: docs
    event: PreToolUse
    writes: ["**", "!docs/**", "!**/*.md"]
    then: deny
    message: This step changes only documentation.
    examples:
      hit: ["sed -i s/a/b/ src/app.ts"]
      miss: [echo done >> docs/guide.md, cat src/app.ts]

  - id: tests-stay
    profile: fix
    event: PreToolUse
    writes: [test/**, "**/*.test.*"]
    then: deny
    message: In this step, make the tests pass by changing the code, and leave the tests alone.
    examples:
      hit: [rm test/app.js, { tool_name: Edit, tool_input: { file_path: src/app.test.ts } }]
      miss: [{ tool_name: Edit, tool_input: { file_path: src/app.ts } }]
