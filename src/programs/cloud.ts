// Forges, clouds, hosting platforms, infrastructure as code and secret managers.

import { absolute } from '../base/paths.ts'
import { among } from '../base/table.ts'
import { type CommandLine, valuesIn } from '../match/command-line.ts'
import { doubtIfExpanded } from './arguments.ts'
import type { Handler, Spec } from './spec.ts'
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

/** A listing is no listing after one of these, as in `vm delete list`. */
const NO_CHANGING_VERB = `!text:/^(${`abandon access activate add apply attach call cancel clear clone connect copy cp create
  delete deploy destroy detach disable enable execute export import install invoke kill login move mv patch promote publish
  purge remove reset resize restart restore resume revoke rm rollback rsync scp set ssh start stop submit suspend undelete
  unset update upgrade upload write`
  .replaceAll('\n  ', ' ')
  .replaceAll(' ', '|')})(-|$)/`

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
    // A repository's name or address can name any host.
    readonlyOnly: String.raw`!-w|--web|-R=*/*/* !text:/^(?!https:\/\/github\.com\/)(\w+:\/\/|[\w.-]+@|[\w-]+\.[\w.-]+\/[^\/]+\/)/`,
    readonlyIf: (line) => filtersOnly(line) && sendsNoMutation(line),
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
    readonlyOnly: '!-w|--web !*://*|*@*|*.*/*/*',
    printsSecret: FORGE_TOKEN,
    takesProse: true,
    follow: transfers,
  },
  aws: {
    aliases: 'awslocal',
    options: '--profile= --region= --output= --query= --endpoint-url= --color= --ca-bundle= --no-cli-pager --debug',
    subcommands: { s3: '--exclude= --include= --acl= --cache-control= --content-type= --recursive --delete' },
    readonly: [
      's3 ls',
      'logs tail|filter-log-events|get-log-events',
      'sts get-caller-identity',
      'configure list|list-profiles',
      'iam get-role*|get-user*|get-policy*|get-group*',
      's3api get-bucket-*|head-*',
      'cloudwatch get-metric-data|get-metric-statistics',
      'route53 get-hosted-zone|get-change',
      // A distribution holds the headers with which it proves itself to its origin.
      'cloudfront get-invalidation|get-cache-policy|get-response-headers-policy',
      // The listings of these services hold environment variables or keys.
      '* describe-*|list-*|wait !lambda|amplify|apprunner|appsync|batch|elasticbeanstalk|sagemaker|opsworks|directconnect',
    ],
    readonlyOnly:
      '!describe-user-pool-client|describe-identity-provider|describe-instance-attribute|describe-task*|describe-vpn-*|describe-launch-* !--endpoint-url|--debug',
    previews: ['^* ^help $', '^* ^* ^help $', '--generate-cli-skeleton'],
    printsSecret: [
      'secretsmanager get-secret-value|batch-get-secret-value',
      'ssm get-parameter* --with-decryption',
      'configure export-credentials',
      'lambda get-function-configuration --query=Environment|Environment.Variables',
      'configure get *secret*|*token*',
      'ecr|sts|kms get-login-password|get-session-token|decrypt',
    ],
    follow: transfers,
  },
  gcloud: {
    options: '--project= --account= --configuration= --zone= --region= --format= --filter= -q/--quiet',
    readonly: [
      `^^list|describe|get-iam-policy !auth|run|functions ${NO_CHANGING_VERB}`,
      'auth|run|functions ^^list $',
      'config get|get-value',
      'logging read',
      'version',
    ],
    readonlyOnly: '!*key*|*secret*|*password*|*token* !--flags-file|--log-http',
    printsSecret: ['auth print-*-token', 'secrets versions access'],
    runsOn: 'another machine',
    mayWrap: SSH,
    follow: transfers,
  },
  az: {
    options: '-n/--name= -g/--resource-group= --subscription= -o/--output= --query=',
    readonly: [`^^list|show $ ${NO_CHANGING_VERB}`],
    readonlyOnly: '!*key*|*secret*|*credential*|appsettings|connection-string|config|run-command !--debug',
    printsSecret: ['account get-access-token', 'keyvault secret show|download', 'keys|credential list|show|reset'],
    mayWrap: SSH,
    follow: transfers,
  },
  gsutil: { readonly: ['ls|du|stat'], follow: transfers },
  'azcopy rclone s3cmd mc croc wormhole': { follow: transfers },
  'terraform tofu': {
    aliases: 'terragrunt tf',
    singleDash: true,
    readonly: [
      'version',
      'providers $',
      'state list',
      'workspace list|show',
      'fmt -check only:-diff|-recursive|-no-color|-chdir',
    ],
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
  wrangler: { target: statementsTarget() },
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
