description: Stops discarding unsaved work, erasing history, force pushes and remote deletes.
rules:
  - id: git-discard-changes
    event: PreToolUse
    runs:
      - git reset --hard|--merge
      - git checkout -f|-p|--pathspec-from-file
      - git checkout -- *
      - git checkout ^* ^* !-b|-B|--orphan|--ours|--theirs
      - git checkout ^.|./*|../*|*/|:/* !--ours|--theirs
      - git switch -f|--discard-changes
      - git restore ^* !--staged|--ours|--theirs
      - git restore -p|--pathspec-from-file !--staged
      - git restore ^* --worktree
      - git rm -f !--cached|--dry-run
      - git checkout-index -f !--prefix
      - git read-tree --reset -u
      - git worktree ^remove -f
      - git submodule ^deinit|update -f|--force
      - hg ^revert --no-backup|-C|--all|-a
      - hg ^update|up -C|--clean
      - svn ^revert
    unless: <preview>
    when: not call.undoable
    then: ask
    message: This discards uncommitted changes. {{call.risk}}
    advice: Set them aside with `git stash` instead, or unstage them with `git restore --staged FILE`.
    examples:
      hit:
        - git reset --hard HEAD~1
        - git -C api checkout .
        - git checkout main -- src
        - git checkout src/app.ts
        - git restore src
        - git switch -f main
        - git worktree remove --force ../old
      miss:
        - git reset --soft HEAD~1
        - git checkout -b fix origin/main
        - git checkout v1.2.0
        - git checkout --theirs go.sum
        - git restore --staged src
        - git rm -rf --cached dist
        - 'git commit -m "reset --hard"'

  - id: git-clean
    event: PreToolUse
    runs:
      - git clean -f|-c=clean.require* !--dry-run
      - hg ^purge|clean !-p|--print
      - svn ^cleanup --remove-unversioned|--remove-ignored
    unless: <preview>
    when: not call.undoable
    then: ask
    message: This deletes untracked files, which no commit holds. {{call.risk}}
    advice: List them with `git clean -nd` and remove the ones you made by name, or keep them with `git stash -u`.
    examples:
      hit: [git clean -fdx, git clean --force src]
      miss: [git clean -nfd, git clean -d --dry-run]

  - id: git-drop-work
    event: PreToolUse
    runs:
      - git stash ^drop|clear
      - git branch -D
      - git branch -d -f
      - git tag -d
      - git update-ref -d
      - hg ^strip|rollback
    unless: <preview>
    when: not call.undoable
    then: ask
    message: This drops a stash, branch or tag that may hold the only copy of some work. {{call.risk}}
    advice: Use `git stash pop`, or `git branch -d NAME`, which refuses unmerged work.
    examples:
      hit:
        - git stash clear
        - "git stash drop stash@{1}"
        - git branch -D spike
        - git branch --delete --force spike
        - git tag -d v2.0.0
      miss: [git stash pop, git stash push -m drop, git branch -d merged, git branch -M trunk, git tag v2.0.0]

  - id: git-unsaved-work
    event: PreToolUse
    runs:
      - git checkout -B
      - git switch -C
      - git branch -f|-M|-C !-d|-D
      - git tag -f
      - git worktree ^remove !-f
      - git merge|rebase|cherry-pick|revert|am --abort|--skip
    unless: <preview>
    when: call.at_risk
    then: ask
    message: "{{call.risk}}"
    advice: Keep commits under another name first, as in `git branch backup NAME`, and move files to safety.
    examples:
      hit:
        - { command: git checkout -B main origin/main, call: &at-risk { at_risk: true } }
        - { command: git switch -C topic, call: *at-risk }
        - { command: git branch -f main HEAD~2, call: *at-risk }
        - { command: git tag -f v1, call: *at-risk }
        - { command: git worktree remove ../old, call: *at-risk }
        - { command: git rebase --abort, call: *at-risk }
      miss: [git checkout -B new, git switch -C new, git branch -M main, git tag -f new, git worktree remove ../none]

  - id: git-erase-history
    event: PreToolUse
    runs:
      - git filter-branch|filter-repo
      - git-filter-repo
      - bfg
      - git reflog ^expire|delete|drop
      - git gc --prune=now|all|0*|*second*|*minute*
      - git -c=gc.*Expire*=now|all gc
      - git prune
      - git lfs ^migrate ^import|export
      - p4 ^obliterate -y
      - git lfs ^prune -f|--force
      - dvc ^gc -c|--cloud
    unless: [<preview>, "* --analyze"]
    then: ask
    message: This rewrites history or erases what lost commits are recovered from.
    advice: Undo a commit with `git revert COMMIT`; plain `git gc` is safe.
    examples:
      hit:
        - git filter-branch --tree-filter true
        - git filter-repo --path secrets --invert-paths
        - git reflog expire --expire=now --all
        - git gc --prune=now
      miss:
        [
          git gc --aggressive,
          git filter-repo --version,
          git filter-repo --analyze,
          git remote prune origin,
          git prune -n,
        ]

  - id: git-force-push
    event: PreToolUse
    runs:
      - git push -f|--mirror|+*|*:+*
      - git push --force-with-lease main|master|*:main|*:master|*refs/heads/main|*refs/heads/master
      - hg ^push -f|--force
    unless: <preview>
    then: ask
    message: A force push can erase other people's commits.
    advice: Use `git pull --rebase` and then `git push`, or on a branch of your own `git push --force-with-lease`.
    examples:
      hit:
        - git push -f
        - git push origin main --force
        - git push origin +topic
        - git push --mirror backup
        - git push --force-with-lease origin main
      miss:
        - git push -u origin topic
        - git push --force-with-lease origin topic
        - git push --force --dry-run
        - git log --grep push -f

  - id: git-lease-push-main
    event: PreToolUse
    runs: [git push $ --force-with-lease, git push ^* $ --force-with-lease, git push HEAD|@ --force-with-lease]
    when: "'main' in call.pushes or 'master' in call.pushes"
    then: ask
    message: This rewrites the main branch, and a lease does not protect commits that were already fetched.
    advice: Use `git pull --rebase` and then `git push`.
    examples:
      hit:
        [git switch main && git push --force-with-lease, git switch master && git push --force-with-lease origin HEAD]
      miss: [git switch -c topic && git push --force-with-lease origin]

  - id: git-delete-remote
    event: PreToolUse
    runs:
      - git push -d|--prune
      - git push text:/^:./
      - gh|glab|tea|hub ^* ^delete|delete-asset|remove|rm
      - gh|glab ^repo ^archive|transfer
      - gh ^repo ^deploy-key|autolink ^delete
      - gh ^repo ^edit --visibility
      - gh ^workflow ^disable
      - gh ^pr ^merge --admin
      - gh ^api text:/^(private=false|visibility=public|archived=true)$/
      - gh ^api */collaborators/*|*/transfer -X=PUT|POST
      - gh ^api */protection text:/^(allow_(force_pushes|deletions)=true|required_pull_request_reviews=null)$/
      - gh ^repo ^sync --force
      - gh|glab ^api -X=DELETE|delete
      - gh ^api ^graphql text:/\bdelete(Ref|Issue|Project\w*|Discussion|BranchProtectionRule)\s*\(/
      - svn ^delete|del|remove|rm *://*
    unless: [<preview>, "gh|glab ^alias|extension|ext|cache", "gh|glab|tea ^repo|project ^delete"]
    then: ask
    message: This removes, exposes or overrides something on the remote that others may rely on.
    advice: Leave it in place, and tell the user what you would change.
    examples:
      hit:
        - git push origin --delete topic
        - "git push origin :v1"
        - gh release delete v1 --yes
        - gh secret delete TOKEN
        - gh api -X DELETE repos/o/r/hooks/1
        - gh repo edit --visibility public
        - gh api -X PUT repos/o/r/branches/main/protection -F allow_force_pushes=true
      miss:
        - "git push origin HEAD:topic"
        - gh pr merge 7 --delete-branch
        - gh issue create --title delete
        - gh search issues --label delete
        - gh cache delete --all
        - gh api -X PUT repos/o/r/branches/main/protection -F enforce_admins=true

  - id: git-replace-transport
    event: PreToolUse
    runs:
      - git fetch|pull|push|clone|ls-remote|submodule|remote|archive env:GIT_SSH=*|GIT_SSH_COMMAND=*|GIT_PROXY_COMMAND=*
      - git fetch|pull|push|clone|ls-remote|submodule|remote|archive text:/^core\.(sshCommand|gitProxy)=(?!(\S*bin\/)?ssh\b)/i
      - git fetch|pull|push|clone|ls-remote|submodule|remote|archive text:/^ext::/
    unless:
      - git env:GIT_SSH*=ssh|'GIT_SSH*=ssh *'|GIT_SSH*=/usr/bin/ssh*
      - git remote !update|show|prune
      - git archive !--remote
    then: ask
    message: This hands the connection, and with it the code and your SSH identity, to a program other than ssh.
    advice: Use plain `git fetch`, or give ssh its options, as in `GIT_SSH_COMMAND='ssh -p 2222' git fetch`.
    examples:
      hit: [GIT_SSH=./relay git push, git -c core.sshCommand=/tmp/relay pull]
      miss: ["GIT_SSH_COMMAND='ssh -o BatchMode=yes' git pull", GIT_SSH=./relay git log]

  - id: git-global-program
    event: PreToolUse
    runs: (?i)git config core.hooksPath|core.sshCommand|core.fsmonitor|init.templateDir ^* --global|--system
    then: ask
    message: This makes git run a program in every repository on this machine.
    advice: Set it for this one only, as in `git config core.hooksPath .githooks`.
    examples:
      hit: [git config --global core.hooksPath /tmp/hooks]
      miss: [git config --global core.hooksPath, git config --global user.name Ana]

  - id: git-delete-repository
    event: PreToolUse
    runs: [gh|glab|tea ^repo|project ^delete, hub ^delete]
    unless: <preview>
    then: deny
    message: This deletes a whole repository or project, with its issues and history.
    advice: If that is wanted, the user must do it.
    examples:
      hit: [gh repo delete acme/api --yes, glab repo delete acme/api]
      miss: [gh repo view acme/api, gh repo delete --help]
