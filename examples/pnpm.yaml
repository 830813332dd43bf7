# This project uses pnpm.
rules:
  - id: use-pnpm
    event: PreToolUse
    runs: [npm, yarn]
    unless: [npm ^view|info|search|help, npm|yarn --version|-v]
    then: deny
    message: This project uses pnpm. Use pnpm install, pnpm add or pnpm run.
    examples:
      hit: [npm install, cd web && npm run build, npm view zod && npm i zod, npm install view, yarn add zod]
      miss: [pnpm install, npm view zod, 'git commit -m "drop npm install"', grep npm README.md]
