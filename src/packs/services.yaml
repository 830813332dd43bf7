description: Stops purging queues, backups and secret managers; any tool whose words say that it destroys.
rules:
  - id: services-delete-queue
    event: PreToolUse
    runs:
      - kafka-topics|kafka-topics.sh|kafka-acls|kafka-acls.sh --delete|--remove
      - kafka-consumer-groups|kafka-consumer-groups.sh --delete|--delete-offsets|--execute
      - kafka-delete-records|kafka-delete-records.sh
      - rpk|confluent|kafkactl|kaf|nats|pulsar-admin|temporal delete|del|rm|purge|truncate|terminate|trim-prefix
      - rabbitmqctl|rabbitmqadmin reset|force_reset|stop_app|delete|delete_*|purge|purge_queue|forget_cluster_node
      - celery purge
      - postsuper -d
      - kafka-storage|kafka-storage.sh ^format
    unless: [<preview>, "nats ^pub|sub|req|context"]
    then: ask
    message: This discards messages, or the topic or queue that holds them.
    advice: Inspect it first, and let the user confirm that nothing in it is needed.
    examples:
      hit:
        - kafka-topics.sh --delete --topic orders
        - rabbitmqctl purge_queue jobs
        - nats stream rm ORDERS -f
        - celery -A shop purge -f
      miss:
        [kafka-topics.sh --list, kafka-consumer-groups --reset-offsets --to-earliest --dry-run, rabbitmqctl list_queues]

  - id: services-delete-backup
    event: PreToolUse
    runs:
      - restic|rustic forget|prune
      - restic ^key ^remove
      - borg|borgmatic|duplicacy|kopia|tmutil|wal-g|barman|pgbackrest delete|prune|expire|stanza-delete|repo-delete|deletelocalsnapshots
      - duplicity|rdiff-backup remove*|--remove-older-than
      - tarsnap -d|--nuke
      - (?i)vssadmin|wbadmin ^delete
    unless: [<preview>, "restic|rustic|borg -n"]
    then: ask
    message: This deletes backups, the last way back from other mistakes.
    advice: Preview it, as in `restic forget --keep-last 10 --dry-run`, and let the user decide.
    examples:
      hit:
        - restic -r /backup forget --keep-last 1 --prune
        - "borg delete /backup::monday"
        - wal-g delete everything --confirm
      miss: [restic snapshots, borg prune --dry-run --keep-daily 7 /backup]

  - id: services-delete-secret
    event: PreToolUse
    runs:
      - vault|bao|consul delete|destroy|disable|revoke
      - vault|bao ^operator ^seal
      - op|bw|bws|doppler|infisical|chamber delete|remove|rm
    unless: [<preview>, "op|doppler|infisical|chamber ^run|exec"]
    then: ask
    message: This deletes or revokes secrets that running systems may need.
    advice: Write a new version instead, or let the user confirm.
    examples:
      hit:
        - vault kv destroy -versions=1 secret/db
        - vault secrets disable secret
        - op item delete Database
        - doppler secrets delete API_KEY
        - consul kv delete -recurse app/
      miss: [vault status, vault kv list secret, op vault list]

  - id: services-destroy-tool
    event: PreToolUse
    when: >-
      "mcp_" in event.tool_aliases[0] and
      tool_name matches "(^|[_:-])([Dd]elete|[Dd]estroy|[Dd]rop|[Pp]urge|[Tt]erminate|wipe|truncate|reset_branch|reset_database)([A-Z_-]|$)" and
      not (tool_name matches "(?i)(comment|reaction|label|draft|todo|task|note|memory|memories|entity|entities|observation|relation|session|cookie|cache|tab|node|element|text|line|symbol|breakpoint|file|directory|pod|item)s?$|drag") and
      not (tool_input.resourceType in ["pod", "pods", "job", "jobs"])
    then: ask
    message: By its name, {{tool_name}} destroys something that is hard to bring back.
    advice: Look at the target first, and let the user confirm.
    examples:
      hit: [{ tool_name: mcp__forge__delete_repository, tool_input: { repo: shop } }]
      miss: [{ tool_name: mcp__forge__delete_comment, tool_input: { id: 1 } }]

  # A wildcard for the program costs time on every call, so all such patterns are in this one rule.
  - id: services-destroy
    event: PreToolUse
    runs:
      - "* destroy|nuke|wipe|*:destroy|*:nuke|*:wipe|destroy-*|drop-all|delete-all|purge-all|factory-reset|--delete-all|--drop-all|--purge-all"
      - remove-az*|remove-ec2*|remove-s3*|remove-rds*
      - "* ^^delete|purge|terminate|expunge !*.js|*.mjs|*.ts|*.py|*.rb|*.php|run"
      - "* delete|purge|drop|truncate|terminate|erase --force|--yes|-y|--all|--confirm|--no-confirm|--auto-approve|--recursive"
      - "* delete|purge|drop|truncate|terminate|remove|rm text:/^(database|db|table|collection|index|indices|cluster|bucket|volume|snapshot|backup|topic|queue|server|instance|stack|zone|tenant|org|organization|account|project|app|site|environment|namespace|repo|repository|pipeline|pool|domain)(e?s)?$/"
      - "* delete-*|delete_*|purge-*|purge_*|drop-*|drop_*|*-delete|*-flush text:/^([a-z]+[-_])?(database|db|table|collection|index|cluster|bucket|volume|topic|queue|project|app|job|node|user|secret|credential|stack|zone|backup|snapshot)s?(-delete|-flush)?$/"
      - "* *:delete|*:purge|*:drop text:/^(database|db|cluster|bucket|project|app)s?:/"
      - "* 'DROP TABLE *'|'DROP DATABASE *'|'DROP SCHEMA *'|'TRUNCATE TABLE *'"
    unless:
      - <preview>
      # These words mean something else before the verb, but after it they are only names.
      - "* help|test|test:*|search|grep|list|ls|get|show|describe|install|add|logs|cache|make:* *destroy*|*nuke*|*wipe*|*delete*|*purge*|*drop*|*truncate*|*terminate*|*erase*|*expunge*|*remove*|rm|*-flush|factory-reset"
      - "* ^test|test:*|search|grep|list|ls|get|show|describe|install|add|logs|cache|make:*"
      - "* ^delete|purge ^cache|test $"
      - "* ^g|generate"
      - <node-packages>|bun|composer remove|rm|uninstall
      # One numbered item, or something of this machine that is made again at will.
      - "* ^delete ^* $ text:/^\\d+$/"
      - pm2|stack|convert|magick|defaults|security|sc|net|reg|route|ip|nft|ufw|nmcli|diskutil|btrfs|dscl delete|purge
      # What it runs is judged on its own.
      - <python> -m
      - codex
      # Their specs, or other rules, know them better.
      - <known>|NAMED_PROGRAMS
    when: not call.readonly
    then: ask
    message: By its own words this destroys something, and the tool is not one that these rules know.
    advice: Preview it if it has a dry run, and let the user confirm.
    examples:
      hit:
        - acmectl cluster delete main
        - shipit destroy
        - make destroy
        - ./admin.sh drop-database shop
        - vectors purge --all --yes
      miss:
        - acmectl cluster list
        - acmectl help destroy
        - todo delete 3
        - mkdir destroy
        - grep -rn destroy src && make
        - cargo test destroy
        - pip cache purge
        - rails destroy model Post
