# A policy for a TypeScript, Python and Kubernetes monorepo. Save it as .xiangxin/hooks.yaml.
# Only `format` and `tests-pass` wait for `xiangxin-hook trust`, since they run programs.
# In CI: `xiangxin-hook test`, and `git diff origin/main... | xiangxin-hook review`.
packs:
  - protect-main # no commit on main, and no push to it
  - keep-git-hooks # no --no-verify or HUSKY=0
  - new-dependencies # ask before a new package

x-refuse: &refuse
  event: PreToolUse
  then: deny

# These hold at the edit, and again on the diff.
x-refuse-line: &refuse-line
  event: [PreToolUse, Review]
  then: deny

rules:
  - id: orientation
    event: SessionStart
    then: context
    message: >-
      This monorepo has TypeScript in apps/ (pnpm), Python in services/ (uv) and manifests in deploy/.
      You are on the branch {{call.branch}}. `make test` runs all tests.
    examples:
      hit: [{ source: startup }]

  # The refusal gives the corrected line. `then: rewrite` would run it unasked, and so waits for trust.
  - <<: *refuse
    id: use-pnpm
    runs: npm ^install|i|ci
    with: pnpm install
    message: This repository uses pnpm.
    examples:
      hit: [cd apps/web && npm install && echo built, npm ci]
      miss: [pnpm install, npm view zod]

  - <<: *refuse
    id: generated-paths
    writes: ["**/__generated__/**", "**/*_pb2.py", pnpm-lock.yaml, "**/uv.lock"]
    unless: git checkout|restore
    when: call.matched - call.deletes # deleting them to generate them again is fine
    message: "{{call.matched | relative}} is generated. Change its source, and run the generator."
    examples:
      hit:
        - { tool_name: Edit, tool_input: { file_path: apps/web/__generated__/api.ts } }
        - sed -i s/a/b/ pnpm-lock.yaml
      miss: [rm -rf apps/web/__generated__ && pnpm codegen, git checkout origin/main -- pnpm-lock.yaml]

  - <<: *refuse
    id: generated-header
    writes: "**"
    unless: git checkout|restore
    when: call.generated
    message: "{{call.generated | relative}} says that it is generated. Change its source, and run the generator."
    examples:
      hit: [{ command: sed -i s/a/b/ apps/web/schema.ts, call: { generated: [apps/web/schema.ts] } }]
      miss: [sed -i s/a/b/ apps/web/cart.ts]

  - <<: *refuse
    id: production-cluster
    runs: <kubectl>|helm
    unless: kubectl ^config
    when: call.kube_context matches "prod"
    message: "{{call.kube_context}} is production. Use another cluster, as in kubectl --context staging."
    examples:
      hit: [kubectl --context eks-prod apply -f deploy, { command: kubectl get pods, call: { kube_context: eks-prod } }]
      miss: [kubectl --context staging apply -f deploy]

  - <<: *refuse
    id: production-profile
    runs: aws|terraform|cdk
    unless: aws|cdk --profile
    when: call.env.AWS_PROFILE matches "prod"
    message: &other-profile That AWS profile is production. Use another, as in AWS_PROFILE=dev.
    examples:
      hit: [export AWS_PROFILE=prod && aws s3 ls, { command: terraform plan, env: { AWS_PROFILE: prod } }]
      miss:
        - { command: AWS_PROFILE=dev aws s3 ls, env: { AWS_PROFILE: prod } }
        - { command: aws --profile dev s3 ls, env: { AWS_PROFILE: prod } }

  - <<: *refuse
    id: production-profile-named
    runs: aws|cdk --profile=*prod*
    message: *other-profile
    examples:
      hit: [aws s3 ls --profile prod]

  - <<: *refuse-line
    id: no-secrets
    writes: ["{apps,services,deploy}/**", "!**/.env*"]
    when: call.secrets
    message: This puts a secret ({{call.secrets}}) in the source. Read it from the environment.
    examples:
      hit: ['echo ''DB = "postgres://shop:Zk8qT2vLw9Xr@db.example.com/shop"'' >> services/api/db.py']
      miss: ['echo ''DB = os.environ["DB"]'' >> services/api/db.py']

  - <<: *refuse-line
    id: no-any-or-console
    writes: "apps/**/*.{ts,tsx}"
    adds: '(:|\bas) any\b|<any>|\bconsole\.log\('
    message: "{{call.matched | relative}} gains `any` or console.log. Use a real type, and the logger."
    examples:
      hit:
        - { tool_name: Write, tool_input: { file_path: apps/web/a.ts, content: "let a: any" } }
        - echo 'console.log(cart)' >> apps/web/a.ts
        - { hook_event_name: Review, text: "--- a/apps/a.ts\n+++ b/apps/a.ts\n@@ -1 +1 @@\n+console.log(1)\n" }
      miss:
        - tool_name: Edit
          tool_input: { file_path: apps/web/a.ts, old_string: "let a: any\nlet b", new_string: "let a: any\nlet c" }

  - <<: *refuse-line
    id: no-skipped-tests
    writes: ["**/*.{test,spec}.{ts,tsx}", "**/test_*.py"]
    adds: '\b(it|test|describe)\.(skip|only)\b|\bx(it|describe)\(|@(pytest\.mark|unittest)\.skip\b'
    message: "{{call.matched | relative}} gains a skipped test. Fix the test, or tell the user why it cannot pass."
    examples:
      hit: ["sed -i 's/test(/test.skip(/' apps/web/a.test.ts", "echo '@pytest.mark.skip' >> services/api/test_cart.py"]
      miss: ["sed -i 's/test.skip(/test(/' apps/web/a.test.ts"]

  - <<: *refuse
    id: listed-domains
    reaches:
      ["*", "!github.com", "!*.github.com", "!*.npmjs.org", "!pypi.org", "!*.python.org", "!localhost", "!127.0.0.1"]
    message: "{{call.reaches}} is not among the hosts that this team uses. Ask the user to fetch it."
    examples:
      hit: [curl https://github.com https://example.org, 'curl "$URL"']
      miss: [curl https://api.github.com/user, 'curl "http://localhost:$PORT/health"']

  - <<: *refuse
    id: github-merges
    tools: mcp__github__(merge_pull_request|delete_.*|push_files|create_or_update_file)
    message: People merge and delete on GitHub. Push a branch, and open a pull request.
    examples:
      hit: [{ tool_name: mcp__github__merge_pull_request }]
      miss: [{ tool_name: mcp__github__get_issue }]

  - id: slack-posts
    event: PreToolUse
    tools: mcp__slack__.*(post|send|reply).*
    then: ask
    message: This posts to Slack in your name.
    examples:
      hit: [{ tool_name: mcp__slack__slack_post_message }]
      miss: [{ tool_name: mcp__slack__slack_list_channels }]

  - <<: *refuse
    id: readonly-sql
    tools: mcp__.*__(query|execute_sql)
    when: not call.readonly
    message: The database is read-only. Send a plain SELECT, and leave changes to the user.
    examples:
      hit: [{ tool_name: mcp__db__query, tool_input: { sql: "select 1; drop table users" } }]
      miss: [{ tool_name: mcp__db__query, tool_input: { query: "select * from notes where text = 'a; b'" } }]

  - id: format
    event: PostToolUse
    writes: "{apps,services,deploy}/**/*.{ts,tsx,py,yaml}"
    run: [node_modules/.bin/dprint, fmt, "{{call.matched}}"]
    examples:
      hit: [{ command: sed -i s/a/b/ services/api/cart.py, run: { code: 0 } }]
      miss: [echo done >> notes.md]

  - id: tests-pass
    event: Stop
    writes: "{apps,services}/**"
    run: [make, test]
    when: run.failed
    then: deny
    max_blocks: 3
    message: "The tests fail. Fix them before you finish:\n{{run.output}}"
    examples:
      hit: [{ changed_paths: [apps/web/cart.ts], run: { code: 1 } }]
      miss: [{ changed_paths: [apps/web/cart.ts], run: { code: 0 } }, { changed_paths: [README.md], run: { code: 1 } }]
