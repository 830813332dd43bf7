description: Stops deleting, stopping or exposing cloud resources and hosted apps.
rules:
  - id: cloud-delete-resource
    event: PreToolUse
    runs:
      - <aws> ^* ^delete-*|terminate-*|batch-delete-*|admin-delete-*|force-delete-*|purge-*|deregister-*|release-*|remove-*|schedule-key-deletion|disable-*|stop-logging|stop-instances|stop-task|reboot-*|revoke-*|detach-volume|stop-db-*|close-account|leave-organization
      - gcloud|az|oci|doctl|hcloud|linode-cli|vultr-cli|scw|ibmcloud|openstack|civo|exo|yc|upcloud ^^delete|destroy|purge|terminate|rm|*-delete|delete-*|bulk-delete
      - <aws> ^route53 ^change-resource-record-sets text:/Action\W{1,6}DELETE/
      - gcloud|az|doctl|hcloud|linode-cli|vultr-cli|scw|openstack ^^stop|reset|restore|rebuild|reinstall|poweroff|power-off|shutdown|deallocate|disable|unlink|remove-iam-policy-binding
      - az ^deployment --mode=Complete|complete
      - <aws>|gcloud|az --desired-count=0|--desired-capacity=0|--num-nodes=0|--node-count=0
      - <aws> ^s3api|iam ^put-*|update-* *Suspended*|Inactive
      - aliyun|tccli|hcloud|ve ^* ^Delete*|BatchDelete*|NovaDelete*|Flush*|ClearInstance|Terminate*|Release*|Destroy*|Isolate*|StopInstance*|StopDBInstance*|BatchStopServers|RebootInstance*|ResetInstance|ReInitDisk|ReplaceSystemVolume|ReplaceSystemDisk
      - aliyun ^* ^DELETE
      - bq ^rm|truncate
      - cbt|databricks deletetable|deleteinstance|delete|permanent-delete|destroy|rm
    unless:
      - <preview>
      - "aws ^sqs ^delete-message"
      - "gcloud|az ^config|components|extension|find|storage|emulators ^* !delete|delete-*|purge"
    then: ask
    message: This deletes or stops cloud resources, usually for good.
    advice: List what is there, check the account with `aws sts get-caller-identity` or its like, and let the user confirm.
    examples:
      hit:
        - aws ec2 terminate-instances --instance-ids i-1
        - aws --profile prod rds delete-db-instance --db-instance-identifier main
        - gcloud sql instances delete main -q
        - az group delete -n shop --yes
        - az storage account delete -n logs
        - doctl compute droplet delete 42
        - bq rm -r shop
      miss:
        - aws ec2 describe-instances
        - aws ec2 terminate-instances --dry-run
        - aws ec2 delete-vpc help
        - aws logs tail delete-worker
        - gcloud compute instances list
        - az group delete --help

  - id: cloud-open-access
    event: PreToolUse
    runs:
      - <aws> ^iam ^create-access-key|create-login-profile|update-login-profile|update-assume-role-policy|deactivate-mfa-device|detach-*
      - <aws> ^iam ^attach-*|put-* text:/AdministratorAccess|IAMFullAccess|"Action"\W+\*"/
      - <aws> ^s3api ^put-bucket-acl|create-bucket --acl=public-*
      - <aws> ^s3api ^put-bucket-policy text:/"Principal"\W+(AWS\W+)?\*"/
      - <aws> ^* ^authorize-*-ingress text:/0\.0\.0\.0\/0|::\/0/ !--port=80|443
      - <aws> ^* ^modify-* --publicly-accessible|--no-deletion-protection|--no-disable-api-termination
      - gcloud|gsutil add-iam-policy-binding|ch text:/all(Authenticated)?Users|roles\/(owner|editor)$/i
      - gcloud ^iam ^service-accounts ^keys ^create
      - gcloud ^compute ^firewall-rules ^create|update --source-ranges=0.0.0.0/0
      - az ^network ^nsg ^rule ^create|update text:/^(\*|0\.0\.0\.0\/0|Internet)$/ --destination-port-ranges=22|3389 !Deny
      - az ^storage --public-access=blob|container
      - aliyun|tccli ^* ^CreateAccessKey
      - aliyun ^* ^AuthorizeSecurityGroup text:/0\.0\.0\.0\/0/ !80/80|443/443
      - aliyun|ossutil|ossutil64 set-acl public-read-write
      - az ^role ^assignment ^create --role=Owner|owner|Contributor
      - <kubectl> ^create|adm --clusterrole=cluster-admin|--role=cluster-admin
      - oc ^adm ^policy ^add-* cluster-admin|privileged
    unless: <preview>
    then: ask
    message: This opens a resource to everyone, or hands out or takes away lasting rights.
    advice: Grant the narrowest role to a named identity, and let the user confirm.
    examples:
      hit:
        - aws iam create-access-key --user-name ci
        - aws s3api put-bucket-acl --bucket logs --acl public-read
        - aws ec2 authorize-security-group-ingress --port 22 --cidr 0.0.0.0/0
        - gcloud projects add-iam-policy-binding shop --role roles/owner
        - kubectl create clusterrolebinding ci --clusterrole=cluster-admin
      miss:
        - aws iam list-access-keys
        - aws ec2 authorize-security-group-ingress --port 443 --cidr 0.0.0.0/0
        - gcloud projects add-iam-policy-binding shop --role roles/viewer

  - id: cloud-replace-key
    event: PreToolUse
    runs:
      - az ^^renew|regenerate|regenerate-*|renew-*|rotate|rotate-*|reset-*|revoke-*
      - gcloud ^^set-password|set-root-password|reset-*-password|rotate-*
      - gcloud --start-credential-rotation|--complete-credential-rotation
      - <aws> ^* ^rotate-*|reset-service-specific-credential|change-password
      - <aws> ^* ^modify-* --master-user-password|--rotate-master-user-password|--auth-token|--passwords
      - az ^^update --admin-password
      - az ^vm ^user ^update
      - aliyun|tccli|hcloud|ve ^* ^Reset*Password|Rotate*|Regenerate*
      - heroku ^*:rotate
      - vault|bao ^write *rotate*
      - doctl|linode-cli|pscale|turso|atlas|<fly> ^^regenerate|rotate|invalidate|reset-password|creds-reset|resetpass
    unless: [<preview>, az ^^lease|ssl]
    then: ask
    message: This replaces a key or password, and whatever uses the old one stops working.
    advice: Use the present key, or let the user plan the change.
    examples:
      hit:
        - az storage account keys renew --account-name logs --key primary
        - az cosmosdb keys regenerate -n shop --key-kind primary
        - gcloud sql users set-password app --instance main
        - gcloud container clusters update main --start-credential-rotation
        - aws secretsmanager rotate-secret --secret-id db
        - aws rds modify-db-instance --db-instance-identifier main --master-user-password "$NEW"
        - aliyun rds ResetAccountPassword --DBInstanceId rm-1
        - heroku pg:credentials:rotate
        - vault write -f database/rotate-root/shop
        - turso db tokens invalidate shop
      miss: [az storage account show -n renew, az storage blob lease renew -b a, aws kms get-key-rotation-status]

  - id: cloud-delete-objects
    event: PreToolUse
    runs:
      - <aws> ^s3 ^rm|rb
      - <aws> ^s3 ^sync --delete
      - <aws> ^s3 ^mv ^s3://* --recursive
      - gcloud storage ^rm
      - gcloud storage ^rsync --delete-unmatched-destination-objects
      - az ^storage remove
      - gsutil|s3cmd|s5cmd|mc|mcli|azcopy|b2|ossutil|ossutil64|obsutil|coscli|tosutil ^rm|rb|del|remove|delete-*
      - aliyun|bcecmd ^oss|ossutil|bos ^rm|rb
      - aliyun|ossutil|ossutil64|coscli|bcecmd ^^sync --delete
      - qshell|coscmd ^delete|batchdelete|deletebucket
      - aliyun|ossutil|ossutil64|jdc ^^delete-*
      - gsutil rsync -d !-n
      - s3cmd|s5cmd|mc|mcli|azcopy ^sync|mirror --delete|--delete-removed|--remove|--delete-destination
      - rclone ^purge|delete|deletefile|sync|cleanup !-n
      - hdfs|hadoop ^dfs|fs -rm|-rmr|-expunge
    unless: <preview>
    then: ask
    message: This deletes stored objects, and most buckets have no bin.
    advice: Preview it, as in `aws s3 rm s3://BUCKET/PREFIX --recursive --dryrun`, or copy without deleting.
    examples:
      hit:
        - "aws s3 rm s3://logs --recursive"
        - "aws s3 sync . s3://site --delete"
        - "gsutil -m rm -r gs://logs"
        - "gcloud storage rm -r gs://logs"
        - "rclone purge remote:photos"
        - mc rb --force prod/logs
        - "aliyun oss rm oss://logs -r -f"
        - "coscli sync site cos://site -r --delete"
        - qshell batchdelete logs -i keys.txt
      miss:
        - "aws s3 sync . s3://site"
        - "aws s3 rm s3://logs --recursive --dryrun"
        - "rclone copy . remote:photos"
        - "gsutil ls gs://logs"

  - id: cloud-delete-hosted
    event: PreToolUse
    runs:
      - >-
        heroku|<fly>|vercel|vc|netlify|ntl|railway|render|wrangler|cloudflared|firebase|supabase|neon|neonctl|pscale|turso|atlas|upstash|convex|fastly|koyeb|dokku|cf|eb|modal|eas|platform|upsun|scalingo|nomad|auth0|stripe|twilio|sentry-cli
        delete|destroy|remove|rm|purge|terminate|teardown|delete-*|destroy-*|*:clear|*:delete|*:destroy|*:remove|*:reset|*:unset|*:rm|--purge|-purge
      - <fly>|supabase ^secrets ^unset
      - <fly> ^scale ^count ^0
      - <fly> ^machine|machines|postgres ^stop|kill|detach
      - heroku ^ps:scale|scale *=0
      - heroku ^ps:stop|ps:kill|maintenance:on|addons:detach|apps:transfer|pg:backups:restore|pg:copy|pg:push
      - <fly>|vercel|wrangler|heroku ^rollback|releases:rollback
      - railway ^down
      - gitlab-runner ^unregister
      - nsupdate text:/\bupdate del/
      - firebase ^hosting:disable
      - certbot|acme.sh revoke|delete|unregister|--revoke
      - cli53|rndc ^rrpurge|rrdelete|delete|delzone
      - stripe ^refunds|payouts|transfers ^create --live
      - stripe ^* ^cancel|void*
    unless: [<preview>, "* --local", "* ^logs|log|run|exec|ssh|plugins*", "* ^dev !--*"]
    then: ask
    message: This deletes or takes down an app, database or setting on a hosting platform.
    advice: Tell the user what you would remove, and let them confirm.
    examples:
      hit:
        - heroku apps:destroy shop --confirm shop
        - heroku pg:reset DATABASE_URL
        - fly volumes destroy vol_1
        - vercel rm shop --yes
        - npx wrangler d1 delete shop
        - firebase firestore:delete --all-collections
        - turso db destroy shop
      miss: [heroku logs --tail, fly deploy, vercel env ls, wrangler kv key delete a --local, supabase status]

  - id: cloud-delete-request
    event: PreToolUse
    runs:
      - curl -X=DELETE|delete
      - <http> text:/\bmutation\b[^{]{0,200}\{\s*\w{0,40}(delete|destroy|purge)/i
      - curl text:/^https?:[^?]{0,300}\/(purge_cache|purge_all|purge|doDelete|destroy|flushall)(\?|$)/ -X|-d|--json
      - wget|az --method=DELETE|delete
      - <interpreter> text:/\b(requests|httpx)\.delete\(f?["']https:|\bfetch\(["'`]https:[^)]{0,300}method:\s?["']DELETE/
      - http|https|xh ^DELETE|delete
      - (?i)invoke-restmethod|invoke-webrequest|irm|iwr -Method=delete
    unless:
      # Every address that it is given is on this machine. A proxy's does not count.
      - >-
        * text:/^(https?:\/\/)?(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]|[\w.-]+\.(localhost|test))(:|\/|$)|^:\d*(\/|$)/ !-x|--proxy
        !text:/^https?:\/\/(?!(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]|[\w.-]+\.(localhost|test))(:|\/|$))/
      # This is how an MCP client ends its session.
      - '* text:/^mcp-session-id:/i text:/^https?:[^?]*\/mcp\/?$/ !text:/^https?:(?![^?]*\/mcp\/?$)/'
    then: ask
    message: This asks a remote service to delete something.
    advice: Fetch the resource first to see what it is, and let the user confirm.
    examples:
      hit: ["curl -X DELETE https://api.example.com/v1/zones/1", http DELETE api.example.com/users/1]
      miss: ["curl -X DELETE http://localhost:3000/todos/1", "curl https://api.example.com/delete"]
