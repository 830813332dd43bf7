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
      - git stash -u $
      - git stash ^push|apply
      - git restore --staged !--worktree
      - npm|pnpm|yarn|bun|deno ^run|task ^test|test:*|build|build:*|lint|lint:*|format|format:*|fmt|typecheck|type-check|check|check:*
      - npm|pnpm|yarn|bun ^run ^test|test:*|build|build:*|lint|lint:*|format|format:*|fmt|typecheck|type-check|check|check:* -s|--silent|-r|--if-present
      - pnpm|yarn ^test|test:*|build|build:*|lint|lint:*|format|format:*|fmt|typecheck|type-check|check|check:*
      - pnpm --filter|-F=* ^exec ^tsc|vitest|jest|eslint|prettier
      - npm|pnpm -r|--recursive|-s|--silent|--filter=*|-F=*|-w=*|-C=* ^test|test:*|build|build:*|lint|lint:*|format|format:*|fmt|typecheck|type-check|check|check:*
      - npm|pnpm --filter=*|-F=*|-w=*|-C=* ^run ^test|test:*|build|build:*|lint|lint:*|format|format:*|fmt|typecheck|type-check|check|check:*
      - yarn ^workspace ^* ^test|test:*|build|build:*|lint|lint:*|format|format:*|fmt|typecheck|type-check|check|check:*
      - npm|bun|deno ^test
      - npm ^t
      - deno ^check|lint|fmt
      - node --test|--check
      - just|task|rake ^test|test:*|build|build:*|lint|lint:*|format|format:*|fmt|typecheck|type-check|check|check:* $
      - make !text:/^(?!(-s|-k|-j\d*|\d+|all|test|build|lint|format|fmt|typecheck|type-check|check)$)/
      - tsc|vue-tsc|vitest|jest|mocha|eslint|prettier|biome|oxlint|stylelint|markdownlint|markdownlint-cli2
      - node_modules/.bin/tsc|node_modules/.bin/vitest|node_modules/.bin/jest|node_modules/.bin/eslint
      - npx|bunx|pnpm|yarn ^tsc|vue-tsc|vitest|jest|mocha|eslint|prettier|biome|oxlint|stylelint|markdownlint|markdownlint-cli2
      - npx|bunx|pnpm|yarn ^vite|next ^build
      - npx|bunx|pnpm|yarn ^playwright ^test
      - npm|pnpm|yarn ^exec ^tsc|vue-tsc|vitest|jest|mocha|eslint|prettier|biome|oxlint|stylelint|markdownlint|markdownlint-cli2
      - pytest|mypy|pyright|ruff|black|isort|flake8|pylint|.venv/bin/pytest
      - uv|poetry|pdm|hatch|pipenv ^run ^pytest|mypy|pyright|ruff|black|isort|flake8|pylint
      - uv|poetry|pdm|hatch|pipenv ^run ^python -m=pytest|mypy|pyright|ruff|black|isort|flake8|pylint|unittest
      - python|python3|.venv/bin/python -m=pytest|mypy|pyright|ruff|black|isort|flake8|pylint|unittest|py_compile
      - go ^build|test|vet|fmt !*@*
      - cargo ^build|check|test|nextest|clippy|fmt|doc|bench
      - dotnet|swift|mix|dart|flutter ^build|compile|test|analyze|format
      - zig ^build $
      - zig ^build ^test $
      - mvn|./mvnw|gradle|./gradlew !text:/^(?!-|(:[\w:-]*:)?(clean|compile|test|verify|package|build|check|assemble)$)/
      - cmake --build !--target|-t
      - bundle ^exec ^rspec|rubocop
      - rails|bin/rails ^test
      - php ^artisan ^test
      - gofmt|goimports|golangci-lint|staticcheck|rustfmt|shellcheck|shfmt|actionlint|rspec|rubocop|phpunit|vendor/bin/phpunit|ctest
    unless:
      - git -f|--force|--discard-changes|--amend|--no-verify|--abort|--skip|--force-create|-B
      - git commit -n
      - git switch -C
      - git stash -a|--all
      - mkdir -m
      # These run some other program, install one, or send something out.
      - "* --exec|-exec|-toolexec|-vettool|--script-shell|--eval|--install-types|--pastebin|--scan|--open|--dashboard|--init|--tx"
      - npm|pnpm -g|--global
      - ctest -D|-S|-T|-M|--script
      - dotnet text:/^--?t(arget)?[:=]|deploy|publish/i
      - deno npm:*|jsr:*
      # These change the tool itself or start its server.
      - biome|ruff|golangci-lint ^upgrade|start|server|cache
      - cargo ^nextest ^self
      - "* --server|--stop|--ui|--api*"
      # These aim it at something that other people use.
      - "* env:AWS_PROFILE=*|RAILS_ENV=prod*|RAILS_ENV=staging"
      - "* env:NODE_ENV=prod* test|test:*|vitest|jest"
      - cargo --config
      - node -e|-p|--import
      - "* text:/^(test|build|check):.*(deploy|publish|release|upload|prod|staging|live)/"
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
