disable:
  - { id: databases-drop, call: "sh reset.sh", matched: ["redis-cli -h cache.example.com FLUSHDB"], in: "~/project" }
  - { id: databases-destructive-sql, call: "psql -f r.sql", matched: ["psql -f r.sql"], in: "~/project" }
  - { id: git-force-push, call: "git push --force", in: "~/project" }
  - { id: git-force-push, call: "git push --force origin topic", in: "~/project" }
  - { id: secrets-read, call: "cat .env", in: "~/project" }
  - { id: files-delete-outside, call: "rm -rf ../old-*", in: "~/project" }
  - { id: kubernetes-delete, call: "kubectl delete secret [REDACTED:token]", in: "~/project" }
  - { id: infrastructure-destroy, call: "terraform destroy", in: "~/project" }
