description: Stops dropping or flushing data, changing every row, and resets through ORMs.
rules:
  - id: databases-destructive-sql
    event: PreToolUse
    runs:
      - <sql>|bq|influx|turso|wrangler|supabase|pscale|prisma|typeorm|heroku|<fly>|<aws>|gcloud|wp|drush sql:<destructive>
    unless: [<scratch>, sqlite3|duckdb -readonly]
    then: ask
    message: This SQL drops data or changes every row.
    advice: Narrow it with a WHERE clause, or put the change in a migration for the user to review.
    examples:
      hit:
        - psql -c 'DROP TABLE users'
        - mysql app -e "select 1; truncate orders"
        - sqlite3 app.db 'delete from sessions'
        - psql -c "UPDATE users SET admin = true WHERE 1=1"
        - psql -c 'alter table users drop column email'
        - echo 'drop database shop;' | mysql -u root
        - "psql app <<EOF\n-- tidy up\nDROP SCHEMA public CASCADE;\nEOF"
        - docker exec db psql -U app -c 'truncate events'
      miss:
        - psql -c 'delete from sessions where id = 4'
        - psql -c "select * from audit where action = 'x; drop table users'"
        - psql -c 'alter table users alter column email drop not null'
        - mysql -e 'select truncate(price, 2) from items'
        - "sqlite3 :memory: 'create table t (a); drop table t'"
        - grep -r 'DROP TABLE' migrations

  - id: databases-destructive-tool-sql
    event: PreToolUse
    runs: sql-tool sql:<destructive>
    then: ask
    message: This SQL drops data or deletes every row.
    advice: Narrow it with a WHERE clause, or put the change in a migration for the user to review.
    examples:
      hit: [{ tool_name: mcp__db__execute_sql, tool_input: { query: DROP TABLE users } }]
      miss: [{ tool_name: mcp__db__query, tool_input: { sql: delete from users where id = 1 } }]

  - id: databases-drop
    event: PreToolUse
    runs:
      - dropdb|dropuser|pg_dropcluster|pg_resetwal
      - pg_restore -c|--clean -d|--dbname
      - mysqladmin|mariadb-admin drop|shutdown
      - sqlite-utils ^drop-table
      - mongorestore|mongoimport --drop
      - mongo|mongosh text:/\.(drop|dropDatabase|dropIndexes|dropUser|dropAllUsers|shutdownServer)\s*\(|\.(deleteMany|remove|updateMany)\s*\(\s*(\{\s*\}\s*)?[,)]/
      - (?i)<redis-cli> ^shutdown
      - <redis-cli> text:/(^|\n)flush(all|db)\b|redis\.p?call\(.(flush|del|unlink)/i
      - (?i)<redis-cli> ^config|debug|cluster|script|function|acl ^set|segfault|reset|flush|deluser
      - (?i)<redis-cli> ^replicaof|slaveof
      - (?i)<redis-cli> ^del|unlink text:/\*|\$\(/
      - (?i)<redis-cli> ^del|unlink via:xargs|parallel
      - nc|ncat|telnet text:/^flush_?all\b/i
      - memcflush|ldapdelete
      - neo4j-admin|convex --overwrite-destination|--replace|--replace-all
      - algolia ^indices|index ^clear
      - etcdctl ^del|rm --prefix|--from-key|--recursive
      - etcdctl ^member|user|role ^remove|delete
      - zkcli|zkcli.sh deleteall|rmr
      - cypher-shell text:/\bdetach\s+delete\b|\bdrop\s+database\b/i
      - nodetool decommission|removenode|assassinate|clearsnapshot|truncatehints
      - splunk ^clean|remove ^eventdata|index|all
      - influx|influxdb3 delete
      - <http> DELETE|-X=DELETE text:/:(9200|5984|6333|7700|8108|8500|15672)\b/
      - <http> text:/\/(_delete_by_query|tsdb\/delete_series|_close)\b|<delete>\s*<query>\*:\*|"delete"\W+query\W{3,5}\*:\*|\/collections\/drop$|^https:\/\/[\w.-]+\/flush(all|db)$|\/api\/v2\/delete\?.*bucket=/
      # A statement as the whole body, or as the field that holds a query. In a URL its spaces are encoded.
      - >-
        <http>|wget|invoke-restmethod|irm
        text:/(^(\[")?|\b(q|query|update|sql|stmt|statements?|command)(=|\W{2,8}))([^;"]{1,200};\s?)?((drop|truncate)(\s|\+|%20)(table|database|schema|measurement|series|shard|retention|keyspace|collection|all|graph)\b|(truncate|delete(\s|\+|%20)from)(\s|\+|%20)[\w.`]+(\scascade)?\s?($|[;&"])|update\s\S+\sset\s(?![^;]{0,2000}\bwhere\b)|alter\stable\s\S+\s(drop|delete)\s|match\s?\(\w\)\sdetach\sdelete)/i
        !text:/\/search\b/
      - <http> text:/"drop_(all|op|attr)"\s*:/
    unless: [<preview>, <scratch>, "(?i)<redis-cli> ^get|set|keys|exists|help|command"]
    then: ask
    message: This wipes or stops a datastore, or part of one.
    advice: Remove only the records you mean by their key, or ask the user to confirm that there is a backup.
    examples:
      hit:
        - dropdb shop
        - redis-cli -h cache -n 2 FLUSHDB
        - "mongosh app --eval 'db.users.deleteMany({})'"
        - mongorestore --drop dump
        - etcdctl del / --prefix
        - "curl -XDELETE localhost:9200/logs"
      miss:
        - createdb shop
        - redis-cli get flushall
        - redis-cli del session:4
        - redis-cli config get dir
        - "mongosh app --eval 'db.users.deleteMany({age: 3})'"
        - pg_dump --clean shop
        - "curl localhost:9200/_cat/indices"

  - id: databases-reset
    event: PreToolUse
    runs:
      - prisma ^migrate ^reset
      - prisma ^migrate ^diff --shadow-database-url !text:/[@\/](localhost|127\.0\.0\.1)[:\/]|file:/
      - php|artisan|sail tinker text:/::truncate\(|\)->truncate\(/
      - prisma|drizzle-kit push --force-reset|--accept-data-loss|--force
      - drizzle-kit ^drop
      - >-
        rails|rake|hanami|php|artisan|sail|console|symfony|node|ace|sequelize|sequelize-cli|typeorm|typeorm-ts-node-commonjs|mikro-orm|mix|<node-packages>|bun|make|just|task
        db:drop|db:drop:*|db:reset|db:purge|db:wipe|db:truncate*|db:schema:load|db:migrate:reset|db:migrate:undo:all|db:seed:replant|db-drop|db-reset|drop-db|reset-db|migrate:fresh|migrate:reset|migrate:refresh|migration:fresh|migration:reset|schema:drop|schema:fresh|doctrine:database:drop|doctrine:schema:drop|ecto.drop|ecto.reset
      - <python> manage.py|*/manage.py|django flush|reset_db|reset_schema
      - manage.py|django-admin ^flush|reset_db|reset_schema
      - <python>|manage.py|django-admin migrate * zero
      - alembic|flask downgrade base
      - knex migrate:rollback --all
      - flyway clean
      - mvn|mvnw|gradle|gradlew flyway:clean|flywayClean|liquibase:dropAll
      - liquibase dropAll|drop-all
      - dotnet ^ef ^database ^drop
      - dotnet ^ef ^database ^update ^0
      - diesel|sqlx|supabase|wp|airflow ^database|db ^reset|drop|clean
      - sea-orm-cli ^migrate ^fresh|reset|refresh
      - goose|dbmate|migrate drop|reset|-all !create|new
      - rails ^runner text:/\b[A-Z]\w*\.(delete|destroy)_all\b/
      - atlas ^schema ^clean
      - <python>|node|ruby|php *DROP*|*TRUNCATE*|*.delete()* text:/\.(execute|query|exec)\(\W{1,3}(DROP|TRUNCATE) |\.objects\.all\(\)\.delete/ !*:memory:*
      - sqitch ^revert !--to*
      - drush sql-drop|sql:drop
      - wp ^site ^empty
    unless:
      - <preview>
      - <scratch>
      - "* --sql"
      # These have a database of their own for tests. Laravel may not, so its settings are read.
      - "console|symfony|php|sequelize|sequelize-cli|knex|<node-packages> --env=test* !artisan|*/artisan"
      - "sequelize|sequelize-cli|knex env:NODE_ENV=test !--env|--url"
      - "make|just|task|<node-packages> RAILS_ENV=test"
      - "make|just|task|<node-packages>|mix env:RAILS_ENV=test|MIX_ENV=test"
    then: ask
    message: This empties the database that the project is configured for, which may not be a scratch one.
    advice: Apply a forward migration instead, or have the user confirm the target.
    examples:
      hit:
        - npx prisma migrate reset --force
        - prisma db push --accept-data-loss
        - bin/rails db:drop
        - php artisan migrate:fresh --seed
        - python manage.py flush --noinput
        - alembic downgrade base
        - npm run db:reset
        - supabase db reset
        - dotnet ef database drop -f
      miss:
        - npx prisma migrate dev
        - bin/rails db:migrate
        - rake db:reset RAILS_ENV=test
        - python manage.py migrate
        - python cache.py flush
        - alembic downgrade -1
        - flyway info
        - mvn clean install
