rules:
  - id: fix-issue.implement-1
    profile: fix-issue.implement
    event: PreToolUse
    tools: WebFetch|WebSearch
    then: deny
    message: This step of the workflow may not do that (denied_tools).
  - id: fix-issue.implement-2
    profile: fix-issue.implement
    event: PostToolUse
    tools: Write|Edit
    when: hook_event_name == "PostToolUse"
    then: context
    message: You changed a file. Run the type checker before you go on.
  - id: fix-issue.review-1
    profile: fix-issue.review
    event: PreToolUse
    when: not (tool_name matches "^(?:Read|Grep|Glob)$" or event.tool_aliases matches "^(?:Read|Grep|Glob)$" or (host == "codex" and "Bash" in event.tool_aliases and call.readonly))
    then: deny
    message: This step of the workflow may use only Read, Grep, Glob (allowed_tools).
  - id: fix-issue.review-2
    profile: fix-issue.review
    event: PreToolUse
    tools: Write|Edit
    then: deny
    message: This step only reviews. Report the problem instead of fixing it.
