# An Archon workflow. `xiangxin-hook import archon examples/archon/workflow.yaml` prints examples/archon.yaml.
name: fix-issue
description: Fix an issue, then review the change without touching it.
nodes:
  - id: implement
    prompt: |
      [xiangxin: fix-issue.implement]
      Fix this issue: $ARGUMENTS
    denied_tools: [WebFetch, WebSearch]
    hooks:
      PostToolUse:
        - matcher: Write|Edit
          response:
            systemMessage: You changed a file. Run the type checker before you go on.

  - id: review
    depends_on: [implement]
    prompt: |
      [xiangxin: fix-issue.review]
      Review the change, and report what you find.
    allowed_tools: [Read, Grep, Glob]
    hooks:
      PreToolUse:
        - matcher: Write|Edit
          response:
            hookSpecificOutput:
              hookEventName: PreToolUse
              permissionDecision: deny
              permissionDecisionReason: This step only reviews. Report the problem instead of fixing it.
