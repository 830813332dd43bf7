# Asks the model which installed skill fits the prompt, and tells the agent.
# It needs a clear winner: among many skills, "none" is unlikely whatever the prompt. See docs/model.md.
rules:
  - id: judge-skills-suggest
    event: UserPromptSubmit
    state:
      request: "{{prompt}}"
    questions:
      skill:
        type: choice
        instructions: Which skill is meant for the task in `request`? Choose none unless one clearly fits.
        criteria: { none: No listed skill clearly fits }
        skills: [.agents/skills, .claude/skills, ~/.agents/skills, ~/.claude/skills]
    # A slash command has already chosen.
    when: not (prompt matches "^\s*/[\w:-]+(\s|$)") and skill != "none" and skill.confidence > 0.4
    then: context
    message: The skill "{{skill}}" looks relevant to this request. Read it before you start, and use it if it fits.
    examples:
      miss: [/review the last commit]
