# Tests and builds run the project's own code, which can do anything. Use this only in projects that you trust.
description: Skips the host's prompt for tests, builds, linters, formatters and local git, inside the project.
rules:
  - &local
    id: approve-local-shell
    event: [PreToolUse, PermissionRequest]
    tools: Bash
    runs:
      - mkdir|touch
      - git add|commit|switch|mv|rm|merge|cherry-pick|revert
      - git -C=* add|commit|switch|mv|rm|merge|cherry-pick|revert
      - git checkout ^* $
      - git checkout -b
      - git branch ^* $
      - git stash $
      - git stash ^push|apply
      - git restore --staged !--worktree
      - npm|pnpm|yarn|bun|deno ^run|task ^test|test:*|build|build:*|lint|lint:*|format|format:*|fmt|typecheck|type-check|check|check:*
      - pnpm|yarn ^test|test:*|build|build:*|lint|lint:*|format|format:*|fmt|typecheck|type-check|check|check:*
      - pnpm --filter|-F=* ^exec ^tsc|vitest|jest|eslint|prettier
      - pnpm --filter|-F=* ^test|test:*|build|build:*|lint|lint:*|format|format:*|fmt|typecheck|type-check|check|check:*
      - npm|bun|deno ^test
      - deno ^check|lint|fmt
      - node --test|--check
      - make|just|task|rake ^test|test:*|build|build:*|lint|lint:*|format|format:*|fmt|typecheck|type-check|check|check:* $
      - make $
      - tsc|vitest|jest|mocha|eslint|prettier|biome|oxlint|stylelint|markdownlint|markdownlint-cli2
      - npx|bunx|pnpm|yarn ^tsc|vitest|jest|mocha|eslint|prettier|biome|oxlint|stylelint|markdownlint|markdownlint-cli2
      - npm|pnpm|yarn ^exec ^tsc|vitest|jest|mocha|eslint|prettier|biome|oxlint|stylelint|markdownlint|markdownlint-cli2
      - pytest|mypy|pyright|ruff|black|isort|flake8|pylint
      - uv|poetry|pdm|hatch|pipenv ^run ^pytest|mypy|pyright|ruff|black|isort|flake8|pylint
      - python|python3 -m=pytest|mypy|pyright|ruff|black|isort|flake8|pylint|unittest|py_compile
      - go ^build|test|vet|fmt !*@*
      - cargo ^build|check|test|nextest|clippy|fmt|doc|bench
      - dotnet|swift|zig|mix|dart|flutter ^build|compile|test|analyze|format
      - mvn|./mvnw|gradle|./gradlew !text:/^(?!-|(clean|compile|test|verify|package|build|check|assemble)$)/
      - cmake --build !--target|-t
      - bundle ^exec ^rspec|rubocop
      - gofmt|goimports|golangci-lint|staticcheck|rustfmt|shellcheck|shfmt|actionlint|rspec|rubocop|phpunit|ctest
    unless:
      - git -f|--force|--discard-changes|--amend|--no-verify|--abort|--skip|--force-create|-B
      - git commit -n
      - git switch -C
      # These run some other program, install one, or send something out.
      - "* --exec|-exec|-toolexec|-vettool|--script-shell|--eval|--install-types|--pastebin|--scan|--open|--dashboard"
      - cargo --config
      - node -e|-p|--import
      - "* text:/^(test|build|check):.*(deploy|publish|release|upload|prod|staging)/"
    when: call.confined and not call.loses
    then: allow
    message: Builds, tests or records the project's own work.
    examples:
      hit: [npm test 2>&1 | tail -20, git add -A && git commit -m fix, cd api && pytest -q tests/]
      miss: [npm run deploy, cd .. && npm test, git push, npm install, pytest ../other, npm test > src/app.js]

  - <<: *local
    id: approve-local-output
    writes: <temp>
    examples:
      hit: [npm test > /tmp/test.log 2>&1; tail /tmp/test.log]
      miss: [npm test > ~/test.log]
