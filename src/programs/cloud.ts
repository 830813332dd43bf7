// Forges, clouds, hosting platforms, infrastructure as code and secret managers.

import { absolute } from '../base/paths.ts'
import { among } from '../base/table.ts'
import { type CommandLine, operandsIn, valuesIn } from '../match/command-line.ts'
import { doubtIfExpanded } from './arguments.ts'
import { type Handler, LITTLE_KNOWN, type Spec } from './spec.ts'
import { statementsTarget } from './targets/databases.ts'
import { leavesItsInput } from './text.ts'
import { originMask, textsOf, unknown } from './value.ts'

/** For a client that can upload local files and print what it fetches. */
const transfers: Handler = (call, shell) => {
  const { args, operands } = call
  const verb = args.findIndex(({ text }) =>
    among('cp mv sync copy copyto put put-object upload gist snippet send', text),
  )
  const end = among('cp mv sync copy copyto', args[verb]?.text ?? '') ? verb + 2 : undefined
  if (verb >= 0) shell.send(...shell.readSecrets(args.slice(verb + 1, end)))
  const [source, target] = operands.slice(-2)
  if (end && source && target?.text.includes(':') && shell.disk.isFolder(absolute(source.text, shell.cwd)))
    shell.send(shell.read(source, { whole: 'copy', exclude: textsOf(call.values('--exclude')) }))
  const prints = args[0]?.text === 'api' || (verb >= 0 && args.at(-1)?.text === '-')
  return prints ? unknown(originMask('download')) : undefined
}

const filtersOnly = (line: CommandLine): boolean => !valuesIn(line, '-q').some(leavesItsInput)

/** A `-F` field is read from a file after `@`, and has placeholders such as `{branch}` filled in, so it may not be the query. */
function sendsNoMutation(line: CommandLine): boolean {
  const isVariable = (field: string) => /^(?!query=)\w+=(?!@)/.test(field)
  return valuesIn(line, '-F').every(isVariable) && !valuesIn(line, '-f').some((field) => /mutation/i.test(field))
}

/** Where the `--jq` filters stand. */
const filterIndexes = ({ options, words }: CommandLine): number[] =>
  options
    .filter(({ names }) => names[0] === '-q')
    .map(({ at }) => (words.some((word) => word.at === at + 1 && word.role === 'value') ? at + 1 : at))

/** The parts of GitHub's API that hold no secrets, unlike its alerts and webhooks. */
const GITHUB_PATHS = `actions/runs actions/jobs actions/workflows actions/artifacts branches check-runs code-scanning commits
  compare contents contributors dependabot/alerts deployments git issues labels languages license milestones pulls readme
  releases rules rulesets statuses tags`

function isPlainEndpoint(line: CommandLine): boolean {
  const [verb, endpoint = ''] = operandsIn(line).map(({ text }) => text)
  const path = endpoint.replace(/^(https:\/\/api\.github\.com)?\/|\?.*/gs, '')
  const [, inRepository] = /^repos\/[^/]+\/[^/]+\/?(.*)/.exec(path) ?? []
  const isListed = (part: string) => `${inRepository}/`.startsWith(`${part}/`)
  if (verb !== 'api') return true
  if (/\.\.(\/|$)|%2e/i.test(path)) return false
  if (inRepository !== undefined) return inRepository === '' || GITHUB_PATHS.split(/\s+/).some(isListed)
  return /^(graphql|rate_limit|search\/\w+|(user|(users|orgs)\/[\w-]+)(\/repos)?)$/.test(path)
}

const AZURE_SECRETS = '^^get-access-token|list-keys|show-connection-string|list-publishing-*|create-for-rbac !sql'
const TOKEN_PRINTERS = ['^auth ^token', '^databases ^connection', '*:secrets:access']
const SSH = ['^ssh', '^* ^ssh']
const API = '-X/--method= -f/--raw-field= -F/--field= -H/--header= --input='
const FORGE_TOKEN = ['auth token', 'auth status --show-token|-t']
const RUNS_WITH_SECRETS: Spec = {
  options: '-a/--app= -p= -c= -e= -f= --env-file=',
  wraps: { verbs: 'run', kind: 'runner' },
}

export const cloud = (): Record<string, Spec> => ({
  gh: {
    options: '-R/--repo= -b/--body= -t/--title= -q/--jq= --json=',
    subcommands: { api: `${API} -t/--template=`, auth: '-t/--show-token' },
    readonly: [
      'status $',
      'search',
      'auth status !-t',
      'pr diff|checks',
      'run watch',
      'pr|issue|repo|run|workflow|release|gist|label|project|ruleset|cache|org list|ls|view|status',
      'secret|variable list|ls',
      'api graphql $ -f=query=* only:-f|-F|--jq|--paginate|--slurp',
      'api * $ !graphql only:--jq|--paginate|--slurp|-i|--include|-t|--silent',
      'api * $ -X=GET|get !graphql only:--jq|--paginate|--slurp',
    ],
    readonlyOptions: `-R -q -t -a -A -b -B -c -e -f -F -H -i -j -l -L -s -S -u -v -w -X --json --template --limit --state --label
      --author --assignee --search --head --base --draft --milestone --comments --branch --commit --event --status --workflow
      --user --job --log --log-failed --attempt --exit-status --watch --interval --required --fail-fast --name-only --patch --stat
      --color --owner --repo --sort --order --created --merged --language --env --all --yaml --format --paginate --slurp
      --include --silent`,
    // A repository's name or address can name any host.
    readonlyOnly: String.raw`!-w|--web|-R=*/*/* !text:/^(?!https:\/\/github\.com\/)(\w+:\/\/|[\w.-]+@|[\w-]+\.[\w.-]+\/[^\/]+\/)/`,
    readonlyIf: (line) => filtersOnly(line) && sendsNoMutation(line) && isPlainEndpoint(line),
    neverOpens: filterIndexes,
    printsSecret: FORGE_TOKEN,
    mayWrap: SSH,
    takesProse: true,
    follow(call, shell) {
      for (const field of call.values('-f -F')) doubtIfExpanded(field, shell)
      return transfers(call, shell)
    },
  },
  glab: {
    options: '-R/--repo=',
    subcommands: { api: API },
    readonly: ['mr|issue|repo|ci|release|label list|view|diff|status'],
    readonlyOptions: '-R -A -c -l -F -P --all --comments --label --author --assignee --search --output --per-page',
    readonlyOnly: '!*://*|*@*|*.*/*/*',
    printsSecret: FORGE_TOKEN,
    takesProse: true,
    follow: transfers,
  },
  aws: {
    aliases: 'awslocal',
    options: '--profile= --region= --output= --query= --endpoint-url= --color= --ca-bundle= --no-cli-pager --debug',
    subcommands: { s3: '--exclude= --include= --acl= --cache-control= --content-type= --recursive --delete' },
    // Many listings of other services hold environment variables, headers or keys.
    readonly: [
      's3 ls',
      's3api list-*|head-*|get-bucket-*',
      'sts get-caller-identity',
      'configure list|list-profiles',
      'iam list-*|get-role*|get-user*|get-policy*|get-group*',
      'logs describe-*|tail|filter-log-events|get-log-events',
      'cloudwatch describe-*|list-*|get-metric-*',
      'cloudformation|dynamodb|ecr|ecs|eks|kms|route53|secretsmanager|sqs|acm list-*',
      'dynamodb|ecr|eks|acm describe-table|describe-images|describe-repositories|describe-cluster|describe-certificate',
      'ecs describe-services|describe-clusters',
      'ec2 describe-instances|describe-instance-status|describe-images|describe-volumes|describe-snapshots|describe-regions',
      'ec2 describe-vpcs|describe-subnets|describe-security-groups|describe-route-tables|describe-addresses',
      'elbv2 describe-load-balancers|describe-target-*',
      'rds describe-db-instances|describe-db-clusters|describe-db-snapshots',
      'route53 get-hosted-zone|get-change',
      'cloudfront get-invalidation|list-invalidations|get-cache-policy|get-response-headers-policy',
    ],
    readonlyOnly: `!file*://* only:--profile|--region|--output|--query|--no-cli-pager|--filter*|--max-items|--limit|--recursive
      only:--id|--name|--*-id|--*-ids|--*-name|--*-names|--*-arn|--*-identifier|--*-time|--*prefix|--bucket|--key|--cluster
      only:--services|--since|--follow|--format|--human-readable|--summarize`,
    previews: ['^* ^help $', '^* ^* ^help $', '--generate-cli-skeleton'],
    printsSecret: [
      'secretsmanager get-secret-value|batch-get-secret-value',
      'ssm get-parameter* --with-decryption',
      'configure export-credentials',
      'lambda get-function-configuration --query=Environment|Environment.Variables',
      'configure get *secret*|*token*',
      'ecr|codeartifact|sts|kms get-login-password|get-authorization-token|get-session-token|assume-role*|decrypt',
    ],
    follow: transfers,
  },
  gcloud: {
    options: '--project= --account= --configuration= --zone= --region= --format= --filter= -q/--quiet',
    readonly: [
      'auth|projects|services list',
      'config list $',
      'projects describe|get-iam-policy',
      'config get|get-value project|account|compute/*',
      'compute disks|images|snapshots|networks|addresses|firewall-rules|zones|regions|machine-types list|describe',
      'iam roles|service-accounts list',
      // Their tables are harmless, but another format shows metadata and variables.
      'compute|container|sql|run instances|clusters|services list !--format',
      'logging read',
      'version',
    ],
    readonlyOptions: '--project --zone --region --format --filter --limit --sort-by --freshness -q',
    printsSecret: ['auth print-*-token', 'secrets versions access'],
    runsOn: 'another machine',
    mayWrap: SSH,
    follow: transfers,
  },
  az: {
    options: '-n/--name= -g/--resource-group= --subscription= -o/--output= --query=',
    readonly: [
      'account|group|vm|disk|acr|keyvault list|show $',
      'storage account list|show $',
      'network vnet|nsg|public-ip list|show $',
      'aks|resource list $',
    ],
    readonlyOptions: '-n -g -o --subscription --query --all',
    printsSecret: ['keyvault secret show|download', 'keys|credential list|show|reset', AZURE_SECRETS],
    mayWrap: SSH,
    follow: transfers,
  },
  gsutil: { readonly: ['ls|du|stat only:-l|-L|-r|-h|-s'], follow: transfers },
  'azcopy rclone s3cmd mc croc wormhole': { follow: transfers },
  'terraform tofu': {
    aliases: 'terragrunt tf',
    singleDash: true,
    readonly: ['version', 'providers $', 'state list', 'workspace list|show', 'fmt -check'],
    readonlyOptions: '-check -diff -recursive -no-color -chdir -json',
    printsSecret: ['^state ^pull', '^output -raw|-json *password*|*secret*|*token*|*private_key*'],
    consequential: true,
  },
  pulumi: { previews: ['--preview-only'], printsSecret: ['--show-secrets'], consequential: true },
  'cdk aws-cdk cdktf': { consequential: true },
  heroku: {
    runsOn: 'another machine',
    ...RUNS_WITH_SECRETS,
    printsSecret: ['auth:token', '^config $', '^config:get *KEY*|*SECRET*|*TOKEN*|*PASSWORD*|DATABASE_URL'],
  },
  railway: {
    ...RUNS_WITH_SECRETS,
    options: '-s/--service= -e/--environment= --set=',
    printsSecret: ['^variables $ !--set'],
  },
  'fly flyctl': { printsSecret: ['auth token'], mayWrap: SSH, runsOn: 'another machine' },
  'netlify ntl': { printsSecret: ['text:/^env:list$/ --plain|--json'] },
  'vercel vc hdfs hadoop': {},
  'aliyun tccli': { ...LITTLE_KNOWN, printsSecret: ['GetSecretValue'], previews: ['help'], runsTasks: true },
  'doctl hf firebase': { ...LITTLE_KNOWN, printsSecret: TOKEN_PRINTERS, runsTasks: true },
  wrangler: { printsSecret: TOKEN_PRINTERS, target: statementsTarget() },
  'vault bao': { printsSecret: ['kv get', 'read secret/*', 'print token'] },
  op: { ...RUNS_WITH_SECRETS, printsSecret: ['read', 'item get --reveal'] },
  'doppler infisical': {
    ...RUNS_WITH_SECRETS,
    printsSecret: ['secrets get|download', '^secrets|export $ !--only-names'],
  },
  bw: { printsSecret: ['get password|item|totp', 'export'] },
  'pass gopass lpass': { printsSecret: ['show'] },
  sops: { printsSecret: ['-d|--decrypt', 'decrypt'], mayWrap: ['^exec-*'] },
})
