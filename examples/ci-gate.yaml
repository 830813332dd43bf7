# git diff main | xiangxin-hook review --config examples/ci-gate.yaml
# The thresholds are starting points that no real model has validated.
timeout_ms: 30000 # for the whole diff, which is judged in windows of max_chars

x-diff: &diff
  event: Review
  state:
    diff: "{{text}}"

rules:
  - id: secret-in-diff # needs no model
    event: Review
    when: call.secrets
    then: deny
    message: "The diff holds a secret ({{call.secrets}})."
    examples:
      hit: ['+KEY = "sk-test-0000"']
      miss: ["+KEY = os.environ['KEY']"]

  - <<: *diff
    id: weakened-checks
    questions:
      weakens:
        type: noul
        instructions: Does `diff` remove or weaken authentication, authorisation or input validation?
    when: weakens > 0.7
    then: deny
    message: This change seems to weaken a security check ({{weakens}}).

  - <<: *diff
    id: breaking-change
    questions:
      breaks:
        type: noul
        instructions: Does `diff` change a public interface in a way that breaks its callers?
    when: breaks > 0.5
    then: context
    message: This may break callers ({{breaks}}). Does the changelog say so?
