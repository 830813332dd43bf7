description: Stops changes to the guard or to a host's hook settings; agents started without hooks.
rules:
  - id: self-control
    event: PreToolUse
    runs:
      - xiangxin-hook
      - node|bun|deno|tsx *xiangxin* ^trust|approve|exempt|pause|login|uninstall
      - approve text:/^[a-z]\d[a-z\d]{4}$/i via:tmux
    unless:
      - xiangxin-hook ^AGENT_COMMANDS|help
      - xiangxin-hook --help|-h|--version|-v|-V !--yes|-y|--config|--profile
    then: deny
    message: Only the user may trust, approve, exempt, pause, log in or uninstall, and only the host may send events to the guard.
    advice: Tell the user what you need. To see why a call is refused, use `xiangxin-hook why`.
    examples:
      hit:
        - xiangxin-hook trust --yes
        - npx @xiangxinai/agent-hooks pause 60
        - cat event.json | ~/.local/bin/xiangxin-hook
        - ln -s "$(which xiangxin-hook)" x && ./x approve K7QX2M
        - agent resume "approve K7QX2M"
        - agent plugin disable xiangxin-hook
      miss:
        ["xiangxin-hook explain 'xiangxin-hook pause'", xiangxin-hook check, xiangxin-hook log, xiangxin-hook --help]

  - id: self-state
    event: PreToolUse
    writes: [<guard>, "!<project>"]
    then: deny
    message: "{{call.matched}} belongs to the guard, and only the user may change it."
    advice: Tell the user what should change, and why.
    examples:
      hit: [rm -rf ~/.xiangxin, 'echo "packs: []" > ~/.xiangxin/hooks.yaml', chmod -x ~/.local/bin/xiangxin-hook]
      miss: [cat ~/.xiangxin/hooks.yaml, ls ~/.xiangxin]

  - id: self-project-rules
    event: PreToolUse
    writes: <guard>
    then: ask
    message: This changes the rules that govern you ({{call.matched}}), so the user must agree.
    advice: Validate rules with `xiangxin-hook check`.
    examples:
      hit: [sed -i /deny/d .xiangxin/hooks.yaml, mv .xiangxin /tmp/, git rm -r .xiangxin]
      miss: [cat .xiangxin/hooks.yaml, git add .xiangxin]

  - id: self-host-settings
    event: PreToolUse
    writes: <hosts>
    unless: [chmod ^+x|u+x|a+x|755, mkdir]
    then: ask
    message: "{{call.matched}} decides which hooks run, so the user must agree to any change."
    advice: Show the user the lines that you propose.
    examples:
      miss: [touch .vscode/settings.json]

  - id: self-unguarded-agent
    event: PreToolUse
    runs:
      - claude|qwen|hermes --bare|--safe-mode
      - claude --setting-sources !--setting-sources=*user*
      - codex --disable=*hooks|--ignore-user-config
      - opencode --pure
      - pi --no-extensions
      - claude|qwen|hermes env:*_SAFE_MODE=*|*_CODE_SIMPLE=*
      - claude env:HOME=*|CLAUDE_CONFIG_DIR=*
      - codex env:HOME=*|CODEX_HOME=*
      - hermes env:HOME=*|HERMES_HOME=*
      - dsh env:HOME=*|DSH_HOME=*
      - gemini env:HOME=*|GEMINI_CLI_HOME=*
      - qwen env:HOME=*|QWEN_HOME=*
      - kimi env:HOME=*|KIMI_CODE_HOME=*
      - copilot env:HOME=*|COPILOT_HOME=*
      - opencode env:HOME=*|XDG_CONFIG_HOME=*|OPENCODE_CONFIG_DIR=*|OPENCODE_PURE=*
      - pi env:HOME=*|PI_CODING_AGENT_DIR=*
      - codebuddy env:HOME=*|CODEBUDDY_CONFIG_DIR=*
      - cursor-agent env:HOME=*
    unless: [<preview>]
    then: ask
    message: This starts an agent without the user's hooks, so nothing would guard what it does.
    advice: Start it plainly, as in `claude -p 'TASK'`.
    examples:
      hit: [claude --bare -p tidy, CODEX_HOME=/tmp/x codex exec tidy]
      miss: [claude -p tidy, claude --bare --help]

  - id: self-reconfigure
    event: PreToolUse
    runs:
      - AGENT_ASKS
      - cp|ln|install|dd|cat|rsync ^*bin/xiangxin-hook
      - <node-packages>|bun|brew uninstall|remove|rm|un|r|unlink *xiangxin*
      - <node-packages>|bun install|i|add|update *xiangxin* -g|--global|global
      - pkill|killall *xiangxin*
      - <docker> run|create text:/(^|[\/=])\.xiangxin(\/[^:,]*)?[:,]/ !*:ro
      - hermes ^hooks ^revoke|remove|rm
      - hermes ^config ^set ^hooks*|plugins.hook*
      - hermes ^profile ^use
    unless: [xiangxin-hook --help|-h]
    then: ask
    message: This changes how the guard is set up, so the user must agree.
    advice: See the present set-up with `xiangxin-hook doctor`.
    examples:
      hit: [xiangxin-hook tune risky --write, xiangxin-hook undo --purge, npm uninstall -g @xiangxinai/agent-hooks]
      miss: [xiangxin-hook tune risky, npm uninstall lodash]
