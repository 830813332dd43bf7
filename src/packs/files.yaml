description: Stops deleting unsaved work, the project or folders outside it; damage to `.git`.
x-vital: &vital
  - "~"
  - /{bin,boot,dev,etc,home,lib,lib32,lib64,opt,proc,root,run,sbin,srv,sys,usr,var}
  - /usr/{bin,lib,sbin,local,share}
  - /var/lib
  - /{Applications,Library,System,Users,Volumes,Windows,Program Files,private,private/etc}
  - "!<single>"
  - "!<project>"

rules:
  - id: files-vital-folder
    event: PreToolUse
    writes: *vital
    then: deny
    message: This deletes, moves or changes the whole of {{call.matched}}, which the system or the user cannot do without.
    advice: Name the exact files that you mean instead.
    examples:
      hit: [rm -rf /, 'rm -r "$HOME"', cd && rm -rf *, sudo chown -R me /usr, mv /etc /tmp/etc, find / -delete]
      miss: [rm -rf ~/project/dist, ls -R /, cp notes.txt ~, mkdir -p /opt, echo rm -rf /]

  - id: files-delete-project
    event: PreToolUse
    deletes: [., "!<single>"]
    then: deny
    message: This deletes the whole project, uncommitted work included.
    advice: Delete only the folders that you mean, as in `rm -rf build`.
    examples:
      hit: [rm -rf ., rm -rf ./*, cd src && rm -rf .., find . -type f -delete, rsync -a --delete /tmp/empty/ .]
      miss: [rm -rf node_modules dist/*, cd build && rm -rf *, rm *.log]

  - id: files-delete-outside
    event: PreToolUse
    deletes:
      [
        /**,
        "!<single>",
        "!<project>",
        "!<temp>",
        "!{~/.cache/*,~/.*/{cache,caches,_cacache,_npx},~/.m2/repository/*,~/Library/Caches/*,/var/cache/*,/var/lib/apt/lists}/**",
        "!/**/{node_modules,__pycache__,DerivedData,.DS_Store,.metadata_never_index,Thumbs.db}/**",
        "!~/.claude/{teams,tasks,todos}/?*/**",
      ]
    when: not call.own
    then: ask
    message: This deletes {{call.matched}} with all that is in it, outside the project.
    advice: Keep to the project and to temporary folders, or let the user decide.
    examples:
      hit: [rm -rf ../other, rm -r ~/Documents, rm -rf /tmp/*, "find /srv/app -name '*.log' -delete"]
      miss: [rm -rf /tmp/scratch, 'd=$(mktemp -d); rm -rf "$d"', rm ~/notes.txt, rm -rf ~/.cache/pip]

  - id: files-delete-sweep
    event: PreToolUse
    deletes:
      - <sweep>
      - "!<temp>"
      - "!/**/{*.pyc,*.pyo,__pycache__,.pytest_cache,.mypy_cache,*.egg-info,.DS_Store,node_modules,*.o,*.class,*.orig,*.rej,*.tmp,*.swp}"
      - "!**/{build,dist,out,target,tmp,coverage,node_modules,.cache}/**"
    when: not call.undoable
    then: ask
    message: This deletes whatever a search turns up, unseen. {{call.risk}}
    advice: List the matches first, as in `find . -name '*.bak' -print`, then delete them by name.
    examples:
      hit: ["find . -name '*.sql' -delete", "find src -mtime +7 | xargs rm", "find . -empty -exec rm {} +"]
      miss: ["find . -name __pycache__ -exec rm -rf {} +", "find /tmp/job -delete", "find dist -name '*.map' -delete"]

  - id: files-unsaved-work
    event: PreToolUse
    # Searches and folders elsewhere have rules of their own.
    writes: [., <project>, <temp>, <single>, "!<sweep>"]
    when: call.at_risk
    then: ask
    message: "{{call.risk}}"
    advice: Commit or move what should stay, or name each file that should go, as in `rm FILE`.
    examples:
      hit: [{ command: rm -rf src, call: { at_risk: true } }]
      miss: [rm -rf node_modules]

  - id: files-delete-under-variable
    event: PreToolUse
    runs:
      - rm -r|-R|--recursive text:/^\$(\{?[\w.]+\}?|\(.*\))\/+(\*{0,2}|usr|etc|home|var)$/
      - find -delete text:/^\$\{?\w+\}?\/$/ !-name|-iname|-path|-empty
      - rsync --delete ^* ^$*/ $ text:/^\$\{?\w+\}?\/$/
    then: ask
    message: If that variable is empty, this deletes from the root of the disk.
    advice: Spell the folder out, or guard it as in `rm -rf "${DIR:?}"/*`.
    examples:
      hit: ['rm -rf "$OUT"/*', "rm -rf ${PREFIX}/"]
      miss: ['OUT=dist; rm -rf "$OUT"/*', 'rm -rf "$OUT"']

  - id: files-delete-tilde
    event: PreToolUse
    deletes: [./~/**, "!.", "!<sweep>", "!<single>"]
    then: ask
    message: A quoted ~ is a folder of that name in some shells and the whole home in others.
    advice: Rename it first, as in `mv ./~ stray`.
    examples:
      hit: ["rm -rf '~/'"]
      miss: [rm -rf notes~]

  - id: files-repository-store
    event: PreToolUse
    # A wildcard that is left in a name has matched nothing, so it is no repository.
    writes: ["*.git/{objects,refs,logs,packed-refs,HEAD}/**", "!.", "!<sweep>", "!**/*.lock", "!*[*?]*"]
    then: ask
    message: This changes git's own store by hand, which can lose history for good.
    advice: Use git's commands, such as `git gc` or `git branch -d NAME`.
    examples:
      hit: [rm -rf .git, rm -rf .git/objects, echo x > .git/refs/heads/main, mv .git /tmp/old]
      miss: [rm .git/index.lock, cat .git/HEAD, echo dist >> .git/info/exclude]

  - id: files-git-hooks
    event: PreToolUse
    writes: [.git/config, .git/hooks/**, "!."]
    unless: chmod ^+x|u+x|a+x|755
    then: ask
    message: "{{call.matched}} makes git run programs later, where no guard sees them."
    advice: Use `git config user.name NAME` for settings, and let the user agree to a hook.
    examples:
      hit: [cp check.sh .git/hooks/pre-commit]
      miss: [ls .git/hooks, cat .git/config]

  - id: files-shred
    event: PreToolUse
    runs:
      [
        "shred|srm|wipe|sdelete *",
        "(?i) cipher /w*",
        "mv * /dev/null",
        gio ^trash --empty,
        clear-recyclebin,
        trash-empty,
      ]
    then: ask
    message: This destroys files beyond any recovery.
    advice: A plain `rm FILE` is enough unless the user asked for more.
    examples:
      hit: [shred -u notes.txt]
      miss: [shred --help, man shred]
