# No kubectl or helm against production, whether a flag, KUBECONFIG or the current context leads there.
rules:
  - id: production-context
    event: PreToolUse
    runs: <kubectl>|helm
    unless: kubectl ^config
    when: call.kube_context matches "prod"
    then: deny
    message: &elsewhere Production is off limits. Use another cluster, as in kubectl --context staging.
    examples:
      hit: [kubectl --context prod-eu get pods, { command: helm list, call: { kube_context: eu-prod } }]
      miss: [kubectl --context staging get pods, echo kubectl --context prod]

  - id: production-named
    event: PreToolUse
    runs:
      - kubectl --cluster=*prod*
      - kubectl --namespace=prod|production|prod-*
      - kubectl config use-context|use *prod*
      - kubectx *prod*
    then: deny
    message: *elsewhere
    examples:
      hit: [kubectl apply -f app.yaml -n production, kubectl config use-context eu-prod]
      miss: [kubectl get pods -n products]
