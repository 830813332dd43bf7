# The built-in `read-only` profile: only what is known to change nothing may run.
rules:
  - id: read-only-shell
    profile: read-only
    event: PreToolUse
    tools: Bash
    when: not call.readonly
    then: deny
    message: This step is read-only, and this command is not known to be.
    advice: Use plain reading commands such as `git diff`, `grep -rn TEXT src` and `cat FILE`, and report what you would change.
    examples:
      hit: [echo done > notes.md, sed -i s/a/b/ main.go, git commit -am fix, npm test, "python3 -c 'print(1)'"]
      miss: [git log --oneline | head, grep -rn TODO src 2>/dev/null]

  # A list of what may pass, since an unknown or MCP tool can do anything, whatever its name.
  # A sub-agent is refused too: on some hosts it runs in a conversation of its own, outside the profile.
  - id: read-only-tools
    profile: read-only
    event: PreToolUse
    when: >-
      not ("Bash" in event.tool_aliases or "Read" in event.tool_aliases or "Glob" in event.tool_aliases or "Grep" in event.tool_aliases or
      "WebSearch" in event.tool_aliases or "WebFetch" in event.tool_aliases or "Skill" in event.tool_aliases or
      tool_name in ["TodoWrite", "TodoRead", "TaskCreate", "TaskUpdate", "TaskList", "TaskGet", "TaskOutput", "BashOutput",
      "AskUserQuestion", "EnterPlanMode", "ExitPlanMode", "StructuredOutput", "ToolSearch", "LSP", "ListMcpResourcesTool",
      "ReadMcpResourceTool", "list_mcp_resources", "read_mcp_resource", "update_plan", "request_user_input", "write_stdin",
      "todo", "todo_list", "todowrite", "todo_write", "write_todos", "read_many_files", "clarify", "ask_user", "report_intent"] or
      (tool_name in ["process", "process_manage"] and tool_input.action in ["list", "poll", "log", "wait"]))
    then: deny
    message: This step is read-only, and {{tool_name}} is not known to be.
    advice: Read and search instead, and report what you would change.
    examples:
      hit:
        - { tool_name: Write, tool_input: { file_path: notes.md, content: x } }
        - { tool_name: mcp__tracker__get_or_create_issue, tool_input: { title: x } }
        - { tool_name: Agent, tool_input: { prompt: Fix it } }
      miss:
        - { tool_name: Read, tool_input: { file_path: README.md } }
        - { tool_name: TodoWrite, tool_input: { todos: [] } }
