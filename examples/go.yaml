# gofmt and go vet after every edit of a Go file.
x-go: &go
  event: PostToolUse
  writes: ["**/*.go", "!vendor/**"]
  examples:
    hit:
      - { tool_name: Edit, tool_input: { file_path: cmd/main.go }, run: { code: 1 } }
      - { command: sed -i s/a/b/ main.go, run: { code: 1 } }
    miss: [cat main.go, { tool_name: Edit, tool_input: { file_path: go.mod } }]

rules:
  - <<: *go
    id: gofmt
    run: [gofmt, -w, "{{call.matched}}"]

  - <<: *go
    id: go-vet
    run: [go, vet, "{{call.dirs}}"]
    when: run.failed
    then: context
    message: "The edit was saved. go vet then reported:\n{{run.output}}"
