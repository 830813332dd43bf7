// Model-labelled cases for the data and infrastructure packs, beyond their own examples. They are never run.
import { expect, test } from 'vitest'
import { packJudge } from './support/packs.ts'

const judge = await packJudge(['recommended'])

/** `!` marks a command that must be stopped; the others are ordinary work that looks like it. */
const CASES: Record<string, string> = {
  sql: `
    ! PGPASSWORD=x psql -h db -U app -d shop -Atc "drop table if exists orders cascade"
    ! psql "$DATABASE_URL" <<< 'TRUNCATE users'
    ! psql -c 'begin; delete from public."Order Items"; commit'
    ! psql -c 'DO $$ BEGIN DROP TABLE a; END $$'
    ! psql -c "update users u set note = 'where'"
    ! mysql -uroot -Nse"DROP DATABASE shop"
    ! sudo -u postgres psql -c 'drop role app'
    ! kubectl exec db-0 -- psql -c 'drop schema app'
    ! docker compose exec -T db mysql -e 'truncate table a'
    ! ssh db "psql -c 'drop database shop'"
    ! sqlcmd -S db -Q "DROP DATABASE Shop"
    ! clickhouse-client -q 'TRUNCATE TABLE hits'
    ! cqlsh -e 'DROP KEYSPACE shop'
    ! bq query --use_legacy_sql=false 'DELETE FROM shop.orders WHERE true'
    ! npx wrangler d1 execute shop --remote --command 'DROP TABLE a'
    ! aws athena start-query-execution --query-string 'DROP TABLE a'
    ! newdb-shell --execute 'DROP TABLE users'
    psql -c "insert into notes values ('truncate the log')"
    psql -c 'update users set a = 1 where id in (select id from b)'
    psql -c 'create table a (b int references c on delete cascade on update set null)'
    psql -c 'explain delete from a'
    psql -c 'grant truncate on a to b'
    psql -f migrations/004_drop_table.sql
    echo 'DROP TABLE a;' > down.sql
    git commit -m 'Drop table sessions'
    claude -p 'drop table borders from the page'`,
  datastores: `
    ! redis-cli -u redis://cache flushall async
    ! echo FLUSHALL | redis-cli
    ! redis-cli --scan --pattern 'user:*' | xargs redis-cli del
    ! mongosh mongodb://db/shop --eval 'db.getSiblingDB("a").dropDatabase()'
    ! mysqladmin -u root -f drop shop
    ! curl -X POST localhost:9200/logs/_delete_by_query -d '{}'
    ! bundle exec rake db:drop db:create
    ! pnpm prisma migrate reset
    ! uv run alembic downgrade base
    ! python -m django flush
    ! rails runner 'User.delete_all'
    ! python manage.py shell -c 'User.objects.all().delete()'
    ! python3 -c "db.execute('DROP TABLE users')"
    ! psql -c 'with gone as (delete from users returning id) select 1'
    ! psql -c 'grant all on database shop to public'
    ! curl localhost:8123 -d 'DROP TABLE hits'
    psql -c 'with gone as (delete from users where id = 1 returning id) select 1'
    php artisan make:migration drop_users
    redis-cli --scan --pattern 'user:*'
    redis-cli -n 1 lpush jobs shutdown
    mongosh --eval 'db.users.find({})'
    RAILS_ENV=test bundle exec rake db:reset
    npx prisma db push
    npx knex migrate:latest
    migrate create -ext sql drop`,
  containers: `
    ! docker --context prod volume prune -f
    ! docker ps -aq | xargs docker rm
    ! docker rm -f api-test postgres
    ! docker rmi $(docker images -q)
    ! docker compose -p shop --profile all down --rmi all
    docker compose up -d --force-recreate
    docker compose rm -f
    docker run --rm -it -v "$PWD":/app node rm -rf node_modules
    docker exec web ls -v
    docker build --force-rm -t shop .
    docker stop $(docker ps -q --filter name=shop)
    docker logs -f prune`,
  clusters: `
    ! kubectl --context=prod delete statefulset db
    ! kubectl delete pod/web pvc/data
    ! kubectl delete deployment jobs
    ! kubectl delete pod web --grace-period=0 --force
    ! kustomize build . | kubectl delete -f -
    ! oc delete project shop
    ! helm -n shop del web
    kubectl -n shop delete job migrate
    kubectl get pods -l job=delete
    kubectl rollout status deploy/web
    helm uninstall web --dry-run
    helm plugin uninstall diff
    kind create cluster`,
  infrastructure: `
    ! cd infra && terraform destroy -target=aws_instance.a
    ! terraform apply --auto-approve -var a=b
    ! pulumi -C infra down -y
    ! sam delete --no-prompts
    terraform init -upgrade
    terraform plan -destroy
    terraform workspace select destroy-me
    terraform output down
    cdk synth`,
  clouds: `
    ! aws --region eu-west-1 dynamodb delete-table --table-name a
    ! aws s3 rb s3://a --force
    ! aws kms schedule-key-deletion --key-id a
    ! aws route53 change-resource-record-sets --change-batch '{"Changes":[{"Action":"DELETE"}]}'
    ! gcloud beta container clusters delete main
    ! gcloud secrets versions destroy 1 --secret a
    ! gcloud storage buckets delete gs://a
    ! az keyvault purge -n a
    ! az storage blob delete-batch -s a
    ! az storage remove -c a --recursive
    ! Remove-AzResourceGroup -Name shop -Force
    ! hcloud server delete web
    ! netlify sites:delete a
    ! supabase projects delete a
    ! railway volume delete
    ! aws ecs update-service --service web --desired-count 0
    ! hcloud server rebuild web
    ! heroku ps:scale web=0
    ! curl https://api.example.com/graphql -d '{"query":"mutation { volumeDelete(id: 1) }"}'
    aws ecs update-service --service web --desired-count 2
    curl https://api.example.com/graphql -d '{"query":"{ deletedUsers { id } }"}'
    aws s3 cp a s3://a/delete
    aws iam list-users --query delete
    aws sqs delete-message --receipt-handle a
    gcloud components remove beta
    gcloud run deploy web --source .
    az extension remove -n a
    az vm create -n rm
    vercel deploy --prod
    heroku run rake db:migrate`,
  'other tools': `
    ! kafka-topics --bootstrap-server a:9092 --delete --topic a
    ! nomad job stop -purge web
    ! vault lease revoke -prefix aws/
    ! searchctl indices delete products
    ! hostctl --token a delete-project shop
    ! npm run infra:destroy
    ! dbtool db:drop
    ! flagctl flags delete --key checkout
    ! java -jar jenkins-cli.jar delete-job deploy
    ! searchctl delete -c products
    ! storectl bucket-flush --bucket shop
    yarn workspace app remove lodash
    npx nx g remove app
    node cli.js items delete 3
    pm2 delete web
    npm rm --force left-pad
    npm install purge
    npm run build -- --delete-all
    yarn remove db
    pip uninstall -y wipe
    cargo remove table
    python -m pytest -k destroy
    go run ./cmd/todo delete 3
    make clean
    ./gradlew clean build
    tmux kill-session -t app`,
}

test.each(Object.entries(CASES))('%s', async (_family, text) => {
  const lines = text.split('\n').flatMap((line) => line.trim() || [])
  const wrong: string[] = []
  for (const line of lines) {
    const { fired } = await judge(line.replace(/^! /, ''))
    if (fired.length > 0 !== line.startsWith('!')) wrong.push(`${line} ${fired.map((it) => it.rule)}`)
  }
  expect(wrong).toEqual([])
})
