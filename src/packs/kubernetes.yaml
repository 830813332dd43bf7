description: Stops deleting anything but a named pod or job; draining, scaling to zero and rolling back.
rules:
  - id: kubernetes-delete
    event: PreToolUse
    runs:
      - <kubectl> ^delete
      - <kubectl> ^replace|apply --force|--prune
      - microk8s|k3s|k0s ^kubectl ^delete|drain
      - helm ^uninstall|delete|del|un
      - helm ^upgrade --force|--reset-values
      - helmfile|skaffold|kapp|devspace ^destroy|delete|purge
      - argocd|flux|istioctl|velero|eksctl|kops|clusterctl|rancher|cilium delete|uninstall
      - kubeadm|talosctl|microk8s|k0s ^reset
      - k3s-uninstall.sh|rke2-uninstall.sh
      - <kubectl> ^patch text:/finalizers\W+(null|\[\])/
      - <kubectl> ^config ^delete-*
    unless:
      - <preview>
      - <scratch>
      # A pod or a job is routinely deleted to run it again.
      - "* ^delete ^pod|pods|po|job|jobs !--all|-A|--force|--grace-period=0"
      - "* ^delete ^pod/*|job/* $ !--force|--grace-period=0"
      # Force is a risk to a StatefulSet's pod, whose name ends in a number, but not to one with a generated name.
      - '* ^delete ^pod|pods|po ^* $ text:/-(?=\d*[a-z])[b-df-hj-np-tv-z2-9]{5}$/ !--all|-A'
    then: ask
    message: This removes workloads or their data from a cluster.
    advice: Check the target with `kubectl config current-context`, and preview with `kubectl delete -f FILE --dry-run=client`.
    examples:
      hit:
        - kubectl delete ns staging
        - kubectl -n shop delete pvc data-0
        - kubectl delete -f k8s/
        - kubectl delete pods --all
        - kubectl delete deploy web --dry-run=none
        - helm uninstall shop
        - argocd app delete shop
        - eksctl delete cluster -n main
      miss:
        - kubectl delete pod web-5d8f
        - kubectl delete ns staging --dry-run=server
        - kubectl auth can-i delete pods
        - kubectl -n delete get pods
        - kubectl apply -f k8s/
        - helm upgrade --install shop .
        - helm repo remove old

  - id: kubernetes-take-down
    event: PreToolUse
    runs:
      - <kubectl> ^drain|cordon
      - oc ^adm ^drain|cordon|prune
      - <kubectl> ^taint *:NoExecute
      - <kubectl> ^scale --replicas=0
      - <kubectl> ^rollout ^undo
      - helm ^rollback
    unless: [<preview>, <scratch>]
    then: ask
    message: This takes running workloads out of service or back in time.
    advice: To restart one safely, use `kubectl rollout restart deployment/NAME`.
    examples:
      hit: [kubectl drain node-1 --ignore-daemonsets, kubectl scale deploy web --replicas 0, helm rollback shop 3]
      miss: [kubectl uncordon node-1, kubectl scale deploy web --replicas=3, helm history shop]
