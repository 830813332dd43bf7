hooks:
  pre_tool_call:
    - command: xiangxin-hook hermes
      timeout: 300
      fail_closed: true
  post_tool_call:
    - command: /bin/sh -c '[ -s "$HOME/.xiangxin/skip/hermes-$PPID" ] && [ -w "$HOME/.xiangxin/skip/hermes-$PPID" ] || exec "$0" "$@"' xiangxin-hook hermes
      timeout: 300
  pre_llm_call:
    - command: xiangxin-hook hermes
      timeout: 300
  pre_verify:
    - command: xiangxin-hook hermes
      timeout: 300
plugins: # for xiangxin-hook
  hook_callback_timeout: 300 # for xiangxin-hook
