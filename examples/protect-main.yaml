# No push to main. call.pushes holds the branches that a push would update, also for a bare `git push`.
rules:
  - id: protect-main
    event: PreToolUse
    runs: git push
    when: call.pushes matches "^(main|master)$"
    then: deny
    message: Nothing is pushed to main directly. Push a feature branch by its name, and open a pull request.
    examples:
      hit: [git push origin main, "git push origin HEAD:refs/heads/main", git switch main && git push, git push --all]
      miss:
        [
          git push -u origin fix/main-menu,
          "git push origin main:backup",
          git switch -c fix && git push,
          git pull origin main,
        ]
