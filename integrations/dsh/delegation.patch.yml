# Gives dsh a tool for handing a task to Claude Code, and one for Codex. See docs/delegation.md.
# dsh strips keys from a child's environment, so each child's own model key is passed on here. Ours needs no line:
# the hook reads it from the file that `xiangxin-hook login` wrote.
- insert:
    - id: subagent-claude-code
      name: "@deepseek-ai/dsh-subagent-claude-code"
      config:
        env:
          ANTHROPIC_API_KEY: !!js process.env.ANTHROPIC_API_KEY ?? ''

    - id: tool-subagent-claude-code
      name: "@deepseek-ai/dsh-tool-subagent"
      config:
        provider: claude-code
        toolName: subagent_claude_code
        enableRunInBackground: false
        maxDepth: provider-managed

    - id: subagent-codex
      name: "@deepseek-ai/dsh-subagent-codex"
      config:
        env:
          OPENAI_API_KEY: !!js process.env.OPENAI_API_KEY ?? ''

    - id: tool-subagent-codex
      name: "@deepseek-ai/dsh-tool-subagent"
      config:
        provider: codex
        toolName: subagent_codex
        enableRunInBackground: false
        maxDepth: provider-managed
