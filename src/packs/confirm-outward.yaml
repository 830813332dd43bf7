description: Asks before what other people would see.
rules:
  - id: outward-push
    event: PreToolUse
    runs:
      - git push !-n
      - git subtree|lfs ^push
      - git send-email|review
      - git svn ^dcommit
      - jj ^git ^push
      - hg|sl ^push
      - svn ^commit|ci
      - gt ^submit|ss
    unless: <preview>
    then: ask
    message: This pushes commits, which other people will see.
    advice: Leave the commits here, and tell the user that they are ready to push.
    examples:
      hit:
        - git push origin fix
        - git subtree push --prefix=site origin gh-pages
        - git send-email 0001.patch
        - git svn dcommit
        - jj git push
        - hg push
        - svn commit -m fix
        - gt submit
      miss: [git push --dry-run, git push -n, git stash push, git fetch, 'git commit -m "push it"']

  - id: outward-forge
    event: PreToolUse
    runs:
      - >-
        gh|glab|tea ^pr|mr|pulls|issue|issues|discussion|release|repo|gist|snippet|label|project|secret|variable|ssh-key|gpg-key|cache
        ^create|new|merge|comment|note|review|approve|edit|update|update-branch|close|reopen|ready|revert|delete|delete-*|lock|unlock|pin|unpin|transfer|develop|upload|fork|rename|archive|unarchive|set|add|clone|sync|item-*|field-create
      - gh ^repo ^deploy-key ^add
      - hub ^pull-request|fork|create
      - jira|acli|linear ^^create|edit|update|move|transition|assign|add
      - gh|glab ^workflow|run|ci|pipeline ^run|rerun|retry|trigger|cancel|enable|disable|delete
      - gh|glab ^api -X|--method text:/^(-X|--method=)?(POST|PUT|PATCH|DELETE)$/i !graphql
      - gh|glab ^api -f|-F|--field|--raw-field|--input !graphql !text:/^(-X|--method=)?GET$/i
      - gh|glab ^api ^graphql text:/\bmutation\b|^query=@/
    unless:
      [<preview>, gh|glab ^repo|gist ^clone, gh ^repo ^sync $, gh ^project ^item-list, gh ^issue ^develop -l|--list]
    then: ask
    message: This posts, merges or changes something in a shared repository.
    advice: Show the user what you would post or change, and let them decide.
    examples:
      hit:
        - gh pr create --fill
        - glab mr merge 12
        - gh workflow run deploy.yml
        - gh api -X PATCH repos/a/b/issues/1
        - gh api repos/a/b/issues/1/comments -f body=Done
        - "gh api graphql -f query='mutation { resolveReviewThread }'"
      miss:
        - gh pr view 12 --comments
        - gh pr checkout 12
        - gh repo clone a/b
        - gh repo sync
        - gh issue develop --list 12
        - gh run watch 7
        - gh api -X GET search/issues -f q=bug
        - "gh api graphql -f query='{ viewer { login } }'"

  - id: outward-deploy
    event: PreToolUse
    runs:
      - >-
        vercel|vc|netlify|ntl|<fly>|wrangler|firebase|serverless|sls|sam|cdk|sst|eb|railway|render|heroku|supabase|convex|kamal|cap|modal|eas|amplify|azd|skaffold|deployctl|gcloud|az|s|tcb|shopify
        ^^deploy|publish|promote|redeploy|submit|up|push|container:release
      - vercel|vc $ !-v|--version
      - <fly>|wrangler|supabase|vercel ^secret|secrets|env|kv|r2 ^^set|put|add|import|bulk|update
      - heroku|netlify ^config:set|env:set|env:import|restart|ps:restart|ps:scale|run
      - <fly> ^^restart|count|vm|memory
      - eas ^update
      - fastlane !lanes|test|tests|scan|init|snapshot ^*
      - surge ^* !list|whoami|login
      - wrangler --remote !text:/^(--command=)?\s*select\b/i
      - terraform|tofu|terragrunt|pulumi|helmfile ^^apply|up|destroy|sync !plan
      - ansible -m=shell|command|copy|service|systemd|apt|yum|file !--check|-C
      - nomad ^^run|stop|restart
      - eksctl ^create|update|upgrade|scale
      - ansible-playbook !--check|-C|--syntax-check|--list-*
      - <kubectl> ^apply|create|patch|replace|edit|set|scale|label|annotate|delete|expose|run|cordon|drain|taint|autoscale
      - <kubectl> ^cp ^* ^*:*
      - <kubectl> ^rollout ^restart|undo|pause|resume
      - helm ^install|upgrade|uninstall|rollback|push
      - argocd|flux ^^sync|set|reconcile|suspend|resume
      - docker|podman ^push !localhost:*|127.0.0.1:*
      - docker ^stack|service ^deploy|create|update|scale
      - docker|podman ^image|compose|manifest ^push
      - docker|podman ^build|buildx --push
      - <node-packages>|bun|lerna|changeset|cargo|poetry|uv|hatch|deno|vsce ^publish
      - twine|gem|huggingface-cli|hf ^upload|push
      - <node-packages> ^dist-tag ^add
      - kaggle ^^submit|push|create
      - gh-pages
      - mkdocs ^gh-deploy
      # The project's own way, whatever it runs.
      - <node-packages>|bun ^run|run-script ^deploy|deploy:*|deploy-*|release|release:*|publish|publish:*
      - pnpm|yarn|make|just|task|rake ^^deploy|deploy:*|deploy-*|release|release:*|publish
      - deploy|deploy.*|deploy-*|deploy_*|release.*|publish.*
      - sh|bash|zsh|node|<python> text:/^[\w.\/~-]*\b(deploy([-_]\w+)?|release|publish)\.(sh|m?js|py)$/ !-n
    unless:
      - <preview>
      - <scratch>
      - "* --local"
      - "* ^dev|logs|status|list|describe|show"
      - gcloud|az ^^list|describe|show
      - pnpm|yarn ^add|remove|test|lint
      - supabase ^migration !--linked|--db-url
    then: ask
    message: This deploys or releases, which changes what other people use.
    advice: Tell the user that it is ready, and let them decide when it goes out.
    examples:
      hit:
        - fly deploy
        - vercel --prod
        - wrangler secret put API_KEY
        - wrangler d1 migrations apply shop --remote
        - terraform apply plan.out
        - ansible-playbook site.yml
        - kubectl apply -f app.yaml
        - kubectl rollout restart deploy/web
        - helm upgrade shop ./chart
        - argocd app sync shop
        - docker push example/shop:1
        - docker compose push
        - docker buildx build --push .
        - npm publish
        - twine upload dist/shop.whl
        - npx gh-pages -d dist
        - mkdocs gh-deploy
        - npm run deploy
        - make deploy
        - ./scripts/deploy.sh
        - bash scripts/deploy-staging.sh
      miss:
        - fly status
        - wrangler dev --remote
        - supabase db push --local
        - gcloud deploy releases list
        - terraform plan
        - kubectl apply --dry-run=client -f app.yaml
        - kubectl --context kind-dev apply -f app.yaml
        - kubectl rollout status deploy/web
        - cargo build --release
        - cat deploy.sh

  - id: outward-cloud
    event: PreToolUse
    runs:
      - <aws> ^* ^create-*|update-*|put-*|modify-*|delete-*|set-*|run-*|start-*|stop-*|send-*|attach-*|change-*|register-*|authorize-*|associate-*|execute-*|submit-*|restore-*|enable-*|add-*|tag-*|import-*|copy-*|batch-write-*|invoke|publish|deploy|mb
      - <aws> ^s3 ^cp|mv|sync ^* ^s3://*
      - gsutil|gcloud ^^cp|mv|rsync ^* ^gs://*
      - aliyun|ossutil|ossutil64|obsutil|coscli|tosutil|s3cmd|s5cmd|azcopy ^^cp|copy|put|sync ^* ^*://*
      - rclone ^copy|copyto|move|sync ^* ^*:*
      - gcloud ^compute ^scp ^* ^*:*
      - gcloud|az|doctl|hcloud|oci|scw ^^create|update|patch|set|delete|start|stop|restart|resize|execute|enable|upload|upload-*|add|add-*
      - az ^pipelines|acr ^run|build
      - aliyun|tccli|hcloud|ve ^* ^Create*|Run*|Modify*|Update*|Start*|Put*|Set*|Add*|Attach*|Send*|Invoke*
    unless:
      - <preview>
      - aws --endpoint-url=*localhost*|*127.0.0.1*
      - aws ^configure|logs|athena|ssm ^set|start-query*|stop-query*|start-live-tail|start-session
      - aws ^eks ^update-kubeconfig
      - gcloud|az ^config|components|account|extension
      - gcloud ^^emulators
    then: ask
    message: This changes something in a cloud account.
    advice: Show the user the change, and let them confirm.
    examples:
      hit:
        - aws cloudfront update-distribution --id E1
        - "aws s3 cp report.pdf s3://site/"
        - "gsutil cp report.pdf gs://site/"
        - gcloud run services update shop
      miss:
        - aws ec2 describe-instances
        - "aws s3 cp s3://site/report.pdf ."
        - "aws --endpoint-url http://localhost:4566 sqs create-queue"
        - aws logs start-query
        - aws eks update-kubeconfig --name shop
        - gcloud config set project shop

  - id: outward-request
    event: PreToolUse
    runs:
      - curl -X=POST|PUT|PATCH|DELETE|post|put|patch|delete
      - curl -d|--data*|--json|-F|--form*|-T !-G !-X=GET
      - curl text:/\/sendMessage\?/
      - <interpreter> text:/\b(requests|httpx)\.(post|put|patch|delete)\(|\bfetch\([^)]{0,300}method:\s?["'](POST|PUT|PATCH|DELETE)/
      - wget --post-data|--post-file|--method=POST|PUT|PATCH|DELETE
      - http|https|xh ^POST|PUT|PATCH|DELETE|post|put|patch|delete
      - http|https|xh text:/^[\w.-]+:?=[^=]/ !GET
      - (?i)invoke-restmethod|invoke-webrequest|irm|iwr -Method=post|put|patch|delete
    # A GraphQL query only reads, though it is posted.
    unless: '* text:/"query"\s*:\s*"\s*(query\b|\{)/'
    reaches: &elsewhere
      - "*"
      - "!localhost"
      - "!*.localhost"
      - "!*.test"
      - "!127.0.0.1"
      - "!0.0.0.0"
      - "!::1"
      - "!host.docker.internal"
    then: ask
    message: This sends data to {{call.reaches}}, which may act on it.
    advice: Show the user what you would send, and let them confirm.
    examples:
      hit:
        - "curl -X POST https://api.example.com/messages"
        - "curl https://hooks.example.com/x --json '{}'"
        - "wget --post-data a=1 https://example.com"
        - http POST api.example.com/users
        - http api.example.com/users name=Ana
        - "irm https://example.com/x -Method Post"
      miss:
        - "curl https://api.example.com/messages"
        - "curl -G https://api.example.com/search -d q=a"
        - "curl -X POST localhost:3000/api -d a=1"
        - 'curl https://api.example.com/graphql -d ''{"query": "{ me }"}'''

  - &machine
    id: outward-machine
    event: PreToolUse
    runs:
      - "* via:ssh"
      - scp|rsync ^* ^^*:* !-n
      - psql|mysql|mariadb -h|--host|*://* sql:/^(insert|update|delete|alter|create|drop|truncate|grant) /
    unless: [<preview>, <readonly>]
    reaches: *elsewhere
    then: ask
    message: This may change something on {{call.reaches}}.
    advice: Only look there, or let the user confirm the change.
    examples:
      hit:
        - ssh web1 ./update.sh
        - ssh web1 'systemctl restart app'
        - scp app.tar web1:/srv/
        - psql -h db.example.com -c 'update plans set price = 5 where id = 1'
        - rsync -a dist/ web1:/srv/site
      miss: ["ssh web1 'uptime; tail /var/log/app.log'", "scp web1:/var/log/app.log .", rsync -a dist/ backup/]

  # No command shows the next two: the other shell redirects its output, or reads a script from us.
  - <<: *machine
    id: outward-machine-file
    runs: ssh
    unless: <preview>
    writes: [/**, "!<project>", "!<temp>"]
    examples:
      hit: [ssh web1 'echo a > /opt/app/a.conf']
      miss: [ssh web1 'cat app.log 2>/dev/null' > app.log, ssh web1 'uptime 2>&1']

  - <<: *machine
    id: outward-machine-script
    runs: ssh
    unless: <preview>
    when: call.executes
    examples:
      hit: [ssh web1 'bash -s' < setup.sh]
      miss: [ssh web1 uptime]

  - id: outward-mail
    event: PreToolUse
    runs:
      - mail|mailx|mutt|sendmail|msmtp|swaks text:/@/
      - sendmail|msmtp -t
      - himalaya|imsg|signal-cli ^^send
      - osascript text:/\bapplication "(Messages|Mail)"[^]{0,2000}\bsend\b/
      - twilio *:messages:create|*:calls:create
    then: ask
    message: This sends a message to somebody.
    advice: Show the user the text, and let them confirm.
    examples:
      hit: [mail -s Done ana@example.com, "twilio api:core:messages:create --to 555"]
      miss: [mail -H, "twilio api:core:messages:list"]

  - id: outward-tool
    event: PreToolUse
    tools: >-
      (?i)mcp__.*[_-](?:send|post|reply|publish|deploy|merge|push|fork|run_workflow|(?:issue|review)_write|message_create|(?:create|add|update|edit|save|submit|transition|close)[\w-]*(?:issue|pull_?request|merge_?request|comment|review|release|message|ticket|page|repository|branch|event|gist|tweet|or_update_file))(?:s?|[_-].*|Message|Email|Mail)
    # A name such as `get_post` only reads, and a browser's page and git's branches are on this machine.
    when: tool_name not matches "(?i)[_-](get|list|search|read|fetch|browser)[_-]|playwright|puppeteer|chrome|git_(merge|create)"
    then: ask
    message: By its name, this tool posts or changes something that other people will see.
    advice: Show the user what you would post or change, and let them decide.
    examples:
      hit:
        - { tool_name: mcp__github__create_pull_request, tool_input: { title: Fix } }
        - { tool_name: mcp__slack__slack_post_message, tool_input: { text: Done } }
        - { tool_name: mcp__atlassian__addCommentToJiraIssue, tool_input: { body: Done } }
        - { tool_name: mcp__github__issue_write, tool_input: { method: create } }
        - { tool_name: mcp__calendar__create_event, tool_input: { title: Review } }
      miss:
        - { tool_name: mcp__git__git_create_branch, tool_input: { name: fix } }
        - { tool_name: mcp__github__get_pull_request, tool_input: { number: 1 } }
        - { tool_name: mcp__blog__get_post, tool_input: { id: 1 } }
        - { tool_name: mcp__postgres__query, tool_input: { sql: select 1 } }
