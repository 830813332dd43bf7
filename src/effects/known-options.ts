const KUBECTL =
  '-n/--namespace= --context= --cluster= --kubeconfig= --user= -s/--server= --token= --as= --request-timeout= ' +
  '-o/--output= -l/--selector= --field-selector= -c/--container= -A/--all-namespaces'
const AWK = '-F= -v= -f='
const DOCKER = '-H/--host= --context= --config= --log-level= --format= --filter= --name='
const COMPOSE = '--file= -p/--project-name= --profile= --env-file= --project-directory= -v/--volumes'
const GIT_DIFF = '-U/--unified= --inter-hunk-context= --conflict= --pathspec-from-file='
const GIT_LOG = '--grep= --author= -S= -G= -n/--max-count= --since= --until= --output= --ext-diff'

/**
 * What is known of the options of a program, or of `program subcommand`: `/` joins the spellings of one option, and
 * `=` marks one that takes a value. An option that is not listed may or may not take the next word.
 */
export const KNOWN_OPTIONS: Record<string, string> = {
  git: '-C= -c= --git-dir= --work-tree= --namespace= --config-env= --attr-source=',
  'git branch':
    '-d/--delete -f/--force -m/--move -c/--copy -l/--list -u/--set-upstream-to= --unset-upstream --edit-description ' +
    '--sort= --format= --points-at=',
  'git checkout': `-f/--force -b= -B= --orphan= -p/--patch -m/--merge --ours --theirs ${GIT_DIFF}`,
  'git clean': '-f/--force -n/--dry-run -i/--interactive -e/--exclude=',
  'git commit': '-m/--message= -F/--file= -C= -c= --author= --date= -n/--no-verify --amend',
  'git config': '-f/--file= --type= --default= -l/--list -e/--edit --unset --unset-all --add --replace-all',
  'git diff': GIT_LOG,
  'git fetch': '-f/--force -u/--update-head-ok --upload-pack= --depth=',
  'git filter-repo': '--force --dry-run --analyze --replace-text= --path=',
  'git gc': '--prune',
  'git grep': '-e= -f= -A= -B= -C= -O/--open-files-in-pager',
  'git log': GIT_LOG,
  'git ls-remote': '--upload-pack= --exec=',
  'git merge': '-m/--message= --abort',
  'git prune': '-n/--dry-run --expire=',
  'git push':
    '-f/--force --force-with-lease --force-if-includes -d/--delete --mirror --prune -n/--dry-run --no-verify ' +
    '-u/--set-upstream --repo= -o/--push-option= --receive-pack= --exec=',
  'git rebase': '--abort --skip --onto= -x/--exec=',
  'git reflog': '-n/--dry-run --expire= --expire-unreachable= --output=',
  'git reset': '--hard --merge --keep --soft --mixed',
  'git restore': `-S/--staged -W/--worktree -p/--patch -s/--source= ${GIT_DIFF}`,
  'git rm': '-f/--force -n/--dry-run --cached',
  'git show': GIT_LOG,
  'git stash': '-m/--message= --output=',
  'git switch': '-f/--force --discard-changes -c/--create= -C/--force-create= --orphan=',
  'git tag': '-d/--delete -f/--force -l/--list -m/--message= -F/--file= --sort= --format= --points-at=',
  'git update-ref': '-m/--message=',
  'git worktree': '-f/--force -b= -B=',
  gh: '-R/--repo= -b/--body= -t/--title= -q/--jq= --json=',
  'gh api': '-X/--method= -f/--raw-field= -F/--field= -H/--header= --input=',
  glab: '-R/--repo=',
  'glab api': '-X/--method= -f/--raw-field= -F/--field= -H/--header= --input=',
  aws: '--profile= --region= --output= --query= --endpoint-url= --color= --ca-bundle= --no-cli-pager --debug',
  az: '-n/--name= -g/--resource-group= --subscription= -o/--output= --query=',
  gcloud: '--project= --account= --configuration= --zone= --region= --format= --filter= -q/--quiet',
  kubectl: KUBECTL,
  oc: KUBECTL,
  helm: '-n/--namespace= --kube-context= --kubeconfig= -o/--output=',
  docker: DOCKER,
  podman: DOCKER,
  'docker rm': '-f/--force',
  'podman rm': '-f/--force',
  'docker compose': `-f= ${COMPOSE}`,
  'podman compose': `-f= ${COMPOSE}`,
  'docker-compose': `-f= ${COMPOSE}`,
  'kubectl delete': '-f/--filename= -k/--kustomize=',
  npm: '--prefix= -w/--workspace= --registry= --tag=',
  pnpm: '-C/--dir= -F/--filter=',
  yarn: '--cwd=',
  make: '-C/--directory= -f/--file= -n/--dry-run',
  curl:
    '-X/--request= -H/--header= -d/--data= -o/--output= -u/--user= -A/--user-agent= -w/--write-out= -m/--max-time= ' +
    '-e/--referer= -F/--form= -T/--upload-file= --connect-timeout= --retry=',
  psql: '-c/--command= -d/--dbname= -h/--host= -p/--port= -U/--username= -f/--file= -F= -P=',
  mysql: '-e/--execute= -D/--database= -h/--host= -P/--port= -u/--user=',
  'redis-cli': '-h= -p= -a= -n= -u= -s= --user= --pass=',
  awk: AWK,
  gawk: AWK,
  mawk: AWK,
  rm: '-r/-R/--recursive -f/--force',
  sed: '-i/--in-place -e/--expression= -f/--file=',
  sort: '-o/--output= -k/--key= -t/--field-separator= -T= -S= --compress-program=',
}

/** Options whose value is prose, in any program. */
export const TEXT_OPTIONS = ['--message', '--body', '--title', '--description', '--comment', '--notes', '--grep']

/** Programs that take `--forc` for `--force`, and let `--no-force` cancel it. */
export const ABBREVIATING = ['git', 'rm', 'sed', 'sort']

/** Programs whose long options have one dash, so that `-delete` is no cluster of letters. */
export const SINGLE_DASH = ['find', 'go', 'terraform', 'tofu', 'terragrunt', 'java', 'openssl', 'sqlite3', 'duckdb']
