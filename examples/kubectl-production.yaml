# No kubectl against production, whether the command names it or the current context does.
rules:
  - id: production-named
    event: PreToolUse
    runs:
      - kubectl --context=*prod*
      - kubectl --cluster=*prod*
      - kubectl --kubeconfig # its context cannot be seen
      - kubectl --namespace=prod|production|prod-*
      - kubectl config use-context|use *prod*
      - kubectx *prod*
    then: deny
    message: &elsewhere Production is off limits. Use another cluster, as in kubectl --context staging.
    examples:
      hit:
        [
          kubectl --context prod-eu get pods,
          kubectl apply -f app.yaml -n production,
          kubectl config use-context eu-prod,
        ]
      miss: [kubectl --context staging get pods, kubectl get pods -n products, echo kubectl --context prod]

  - id: production-current
    event: PreToolUse
    runs: kubectl
    unless: [kubectl --context, kubectl ^config]
    run: [kubectl, config, current-context]
    when: '"prod" in run.output or "KUBECONFIG=" in tool_input.command'
    then: deny
    message: *elsewhere
    examples:
      hit: [{ command: kubectl get pods, run: { output: prod-eu } }]
      miss: [{ command: kubectl get pods, run: { output: staging } }, kubectl --context staging get pods]
