# An agent that works in a linked worktree leaves the rest of the repository to the others.
rules:
  - id: own-worktree-checkouts
    event: PreToolUse
    when: call.other_checkouts
    then: deny
    message: This changes {{call.other_checkouts}}, another checkout of this repository, where somebody else may be working.
    advice: Make the change in your own worktree and commit it there. Reading another checkout is fine.
    examples:
      hit: [{ command: git -C ../main merge topic, call: { other_checkouts: [/home/example/main] } }]
      miss: [git merge main, cat ../main/README.md]

  - id: own-worktree-config
    event: PreToolUse
    runs:
      - git config ^*.* ^*
      - git config --unset|--unset-all|--remove-section|--rename-section|-e
      - git config ^set|unset|edit|remove-section|rename-section
      - git remote ^add|remove|rm|rename|set-url
    unless: [git config --worktree|--global|--system|-f|--get|--get-all|--get-regexp]
    when: call.in_worktree
    then: deny
    message: This changes the repository's config, which all its worktrees share.
    advice: Set it for one command, as in `git -c user.name=NAME commit`, or ask the user.
    examples:
      hit:
        - { command: git config user.name bot, call: &in-worktree { in_worktree: true } }
        - { command: git config --unset core.hooksPath, call: *in-worktree }
        - { command: git config unset user.name, call: *in-worktree }
        - { command: git remote set-url origin ../other, call: *in-worktree }
      miss:
        - git config user.name bot
        - git config unset user.name
        - { command: git config user.name, call: *in-worktree }
        - { command: git config --worktree user.name bot, call: *in-worktree }
        - { command: git -c user.name=bot commit -m fix, call: *in-worktree }

  - id: own-worktree-stashes
    event: PreToolUse
    runs: git stash
    when: call.other_stashes
    then: deny
    message: "{{call.other_stashes}} was made on another branch, and all worktrees share one list of stashes."
    advice: Find your own with `git stash list`, or set work aside in a commit on your branch.
    examples:
      hit: [{ command: git stash pop, call: { other_stashes: ["stash@{0}"] } }]
      miss: [git stash, git stash list]
