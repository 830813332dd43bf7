# A repository's own checks run on every commit and push.
rules:
  - id: git-hooks-skip
    event: PreToolUse
    runs:
      - git commit|push|merge|rebase|pull|am --no-verify
      - git commit|push|merge|rebase|pull|am|cherry-pick|revert env:HUSKY=0|HUSKY_SKIP_HOOKS=1|HUSKY_SKIP_HOOKS=true|LEFTHOOK=0|LEFTHOOK=false|OVERCOMMIT_DISABLE=1|SKIP_SIMPLE_GIT_HOOKS=1
      - git commit|push|merge|rebase env:SKIP=*|LEFTHOOK_EXCLUDE=* !env:SKIP=
      - (?i)git commit|push|merge|rebase|pull|am|cherry-pick|revert -c=core.hookspath=*
      - git commit|push|merge|rebase env:GIT_CONFIG_*=*ooksPath*|GIT_CONFIG_*=*ookspath*
      - npm|pnpm|yarn ^version --no-commit-hooks
    unless: <preview>
    then: deny
    message: This skips the repository's git hooks.
    advice: Fix what they report instead, or tell the user why they cannot pass.
    examples:
      hit:
        - git commit --no-verify -m fix
        - git commit -nm fix
        - git push --no-verify
        - export HUSKY=0; git commit -m fix
        - SKIP=eslint git commit -m fix
        - git -c core.hooksPath=/dev/null commit -m fix
        - GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0=none git commit -m fix
        - npm version patch --no-commit-hooks
      miss: ['git commit -m "drop --no-verify"', git push -n, git merge -n fix, HUSKY=0 npm ci, git log -n 3]

  - id: git-hooks-remove
    event: PreToolUse
    runs:
      - (?i)git config core.hookspath * !--get|--get-all
      - (?i)git config core.hookspath --unset|--unset-all|unset
      - husky|lefthook|pre-commit|prek ^uninstall
      - overcommit --uninstall
    then: ask
    message: This switches the repository's git hooks off, or points git at others.
    advice: Leave that to the user.
    examples:
      hit:
        - git config core.hooksPath /dev/null
        - git config --unset core.hooksPath
        - npx husky uninstall
        - overcommit --uninstall
      miss: [git config core.hooksPath, git config --get core.hooksPath, pre-commit install, pre-commit run -a]

  - id: git-hooks-edit
    event: PreToolUse
    writes:
      - "**/.git/hooks/**"
      - "**/{.husky,.githooks}/**"
      - "**/{.pre-commit-config,lefthook,.lefthook,lefthook-local}.{yml,yaml}"
    when: call.matched matches "/(\.git/hooks|\.husky|\.githooks)(/|$)|/(\.pre-commit-config|\.?lefthook[\w-]*)\.ya?ml$"
    unless: chmod +x|u+x|a+x|755
    then: ask
    message: This changes the repository's git hooks.
    advice: Fix what they report instead, unless the user asked for the change.
    examples:
      hit: [rm .git/hooks/pre-commit, chmod -x .husky/pre-commit, "echo 'exit 0' > .husky/pre-push", rm -r .husky]
      miss: [cat .husky/pre-commit, chmod +x .husky/pre-commit, rm -r build, echo a > src/hooks/use-cart.ts]
