# Work reaches main and master through a pull request.
rules:
  - id: protect-main-push
    event: PreToolUse
    runs: git push
    when: call.pushes matches "^(main|master)$"
    then: deny
    message: Nothing is pushed to the main branch directly.
    advice: Push a branch of its own, as with `git push -u origin NAME`, and open a pull request.
    examples:
      hit: [git push origin main, "git push origin HEAD:refs/heads/master", git switch main && git push, git push --all]
      miss: [git push -u origin fix/main-menu, "git push origin main:backup", git switch -c fix && git push]

  - id: protect-main-commit
    event: PreToolUse
    runs:
      - git commit|cherry-pick|revert|am
      - git merge !--ff-only !origin/main|origin/master|upstream/main|upstream/master|@{u}|@{upstream}|FETCH_HEAD
    unless: [<preview>, git --abort|--quit]
    when: call.branch in ["main", "master"]
    then: deny
    message: Nothing is committed on {{call.branch}} directly.
    advice: Start a branch first, with `git switch -c NAME`.
    examples:
      hit: [git switch main && git commit -m fix, git switch master && git merge fix]
      miss:
        - git switch main && git switch -c fix && git commit -m fix
        - git switch main && git merge origin/main
        - git switch main && git cherry-pick --abort
