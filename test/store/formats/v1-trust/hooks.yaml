# One of each kind of part that `trust` pins, in each spelling that it evens out.
packs: [approve-readonly]
log: ~/team.jsonl
base_url: http://127.0.0.1:9/team
disable:
  - kubernetes
  - { id: git, runs: git reset --hard, unless: [git reset --hard origin/*] }
  - { id: secrets, reads: .env.test, writes: [a, b], deletes: c }
rules:
  - { id: quick, event: PreToolUse, runs: one, then: allow, examples: { hit: [one] } }
  - { event: [PreToolUse, PermissionRequest], tools: "Write, Edit｜mcp__db__*", writes: docs, then: allow }
  - { event: PreToolUse, tools: [bash, Read], runs: ["two\_--dry", three], unless: three -f, then: allow }
  - { event: PreToolUse, tools: "*", reads: ["src/**", "!src/x"], deletes: tmp/**, profile: ci, then: allow }
  - { id: pnpm, event: PreToolUse, runs: yarn, then: rewrite, input: { timeout: 5, command: pnpm i } }
  - { event: PostToolUse, when: tool_input.file_path matches "密钥", then: replace, message: 已隐藏, shadow: true }
  - { event: SessionStart, run: [sleep, 0.10], run_timeout_ms: 500 }
  - {
      id: prod,
      event: PreToolUse,
      runs: deploy,
      run: [git, no-such-command],
      when: run.failed,
      then: deny,
      message: No prod.,
    }
  - {
      id: done,
      event: Stop,
      run: [git, status],
      when: run.failed,
      then: deny,
      max_blocks: 9,
      message: "{{run.output}}",
    }
  - id: judged
    event: PreToolUse
    runs: four
    model: other
    on_error: ask
    state: { z: "{{tool_input.command}}", a: 1 }
    questions:
      safe: { criteria: { false: No., true: Yes. }, instructions: Safe?, type: noul }
      skill: { skills: .claude/skills, type: choice, instructions: Which? }
      kind: { type: choice, criteria: { b: B., a: A. } }
      size: { type: score, criteria: [small, large] }
    when: safe > 0.9 and skill != "x" and kind == "a" and size < 1
    then: allow
