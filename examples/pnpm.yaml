# This project uses pnpm. In a project's file a rewrite waits for trust; with `then: deny` it gives the line to run.
x-rewrite: &rewrite
  event: PreToolUse
  then: rewrite

rules:
  - <<: *rewrite
    id: pnpm-install
    runs: npm ^install|i
    with: pnpm install
    examples:
      hit: [npm install, cd web && npm i zod]
      miss: [pnpm install, npm view install, 'git commit -m "drop npm install"']

  - <<: *rewrite
    id: pnpm-ci
    runs: npm ^ci
    with: pnpm install --frozen-lockfile

  - id: use-pnpm
    event: PreToolUse
    runs: [npm, yarn]
    unless: [npm ^install|i|ci|view|info|search|help, npm|yarn --version|-v]
    then: deny
    message: This project uses pnpm. Use pnpm install, pnpm add or pnpm run.
    examples:
      hit: [cd web && npm run build, yarn add zod]
      miss: [npm view zod, grep npm README.md]
