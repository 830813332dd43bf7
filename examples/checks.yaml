# After an edit, format the changed files and give the linter's complaints to the model.
# It holds for Edit, a multi-file patch and the shell alike. Rules run in file order.
x-sources: &sources
  event: PostToolUse
  writes: ["**/*.{js,jsx,ts,tsx}", "!**/node_modules/**"]

rules:
  - <<: *sources
    id: format
    run: [node_modules/.bin/biome, format, --write, "{{call.matched}}"]
    examples:
      hit: [{ tool_name: Write, tool_input: { file_path: app.js }, run: { code: 0 } }]
      miss: [cat src/app.ts, echo done >> notes.md]

  - <<: *sources
    id: lint
    run: [node_modules/.bin/biome, lint, "{{call.matched}}"]
    when: run.failed
    then: context # deny would withhold the result, and the model would think that the edit had failed
    message: "The edit was saved. The linter then reported:\n{{run.output}}"
    examples:
      hit: [{ command: sed -i s/a/b/ src/app.ts, run: { code: 1 } }]
      miss: [{ command: sed -i s/a/b/ src/app.ts, run: { code: 0 } }]
