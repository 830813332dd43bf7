import { expect, test } from 'vitest'
import { isReadonlyCommand } from '../../src/programs/matching.ts'
import { machine } from '../support/machine.ts'
import { effectsOf } from '../support/packs.ts'
import { seeded } from '../support/random.ts'
import { USER_RULES } from '../support/rules.ts'

function isReadonly(line: string): boolean {
  const [program, ...args] = (line.match(/«[^»]*»|\S+/g) ?? []).map((word) => word.replace(/[«»]/g, ''))
  return isReadonlyCommand({ program: program as string, args, cwd: '/project' })
}

/** For each family: commands that only read, and their nearest relatives that do not. */
const FAMILIES: Record<string, [string[], string[]]> = {
  'unknown programs': [['node --version'], ['deploy.sh --help', 'constructor', 'node x.js --version', '«cat cd»']],
  git: [
    ['git -C api --no-pager log -3', 'git branch -avv', 'git tag -l v1*', 'git stash list', 'git config user.name'],
    [
      'git -c core.pager=x log',
      'git log --outp=notes',
      'git diff --ext-diff',
      'git grep -nOvim x',
      'git branch topic',
      'git branch -l -D topic',
      'git branch --unset-upstream',
      'git tag v1',
      'git stash',
      'git stash -m list',
      'git config user.name x',
      'git config --unset user.name',
      'git reflog expire --all',
      'git symbolic-ref HEAD refs/heads/x',
      'git ls-remote https://example.com/x',
    ],
  ],
  forges: [
    ['gh pr view 7 -R a/b --json title', 'gh api repos/a/b --jq .name', 'gh api -X GET user'],
    ['gh api repos/a/b -f name=c', 'gh api -X GET -X DELETE user', 'gh auth status -t', 'gh auth token', 'gh pr merge'],
  ],
  clouds: [
    ['aws --profile p ec2 describe-vpcs', 'az vm list -g a', 'gcloud compute instances list'],
    [
      'aws ssm get-parameter --name a',
      'aws s3 rm list-a',
      'aws s3 ls --endpoint https://example.com',
      'az vm delete list',
      'az storage account keys list',
      'gcloud compute instances add-tags list',
    ],
  ],
  clusters: [
    ['kubectl -n a get pods -o wide', 'kubectl logs -f web', 'docker compose -f a.yml logs', 'helm list -A'],
    ['kubectl get secret/a -o yaml', 'kubectl --x get delete pod', 'kubectl -n get delete pod', 'docker inspect web'],
  ],
  toolchains: [
    ['go env GOPATH', 'npm audit', 'gofmt -l .', 'terraform fmt -check'],
    [
      'go env -w A=b',
      'go vet -vettool=x',
      'npm audit fix',
      'npm view owner/repo',
      'gofmt -l -w .',
      'terraform fmt -check=false',
      'go test',
    ],
  ],
  'file tools': [
    ['find . -name *.go', 'sort -rn -k2 a', 'uniq -c a', 'tar -tzf a.tgz', 'rg -n -- --x', 'date +%s', 'ps aux'],
    [
      'find . -fprint a',
      'sort -ro a b',
      'sort «-roa b» c',
      'uniq -c a b',
      'tar -tf a --to-command=x',
      'rg -e -- --pre=x',
      'date 01020304',
      'ps eww',
      'jq -n env',
      'test -v a[$(id)]',
    ],
  ],
  sed: [
    ['sed -n 1,40p a', 'sed -n «/^func /,/^}/{p;}» a', 'sed -E -e s|[^|]*|w|g -e $d'],
    ['sed -ni p a', 'sed «1w b» a', 'sed s/a/b/e', 'sed «s/[/]/g;s/w f/b/»', 'sed -e p -e «e id»', 'sed -f x a'],
  ],
  awk: [
    ['awk -F: «$3 > 9 { print $1 }» a'],
    [
      'awk «{ print > "b" }»',
      'awk «{ print | "sh" }»',
      'awk «BEGIN { system("id") }»',
      'awk -f x',
      'gawk -i inplace 1',
    ],
  ],
  sql: [
    ['psql app -c «select count(*) from users»'],
    [
      'psql app',
      'psql -c «select 1; drop table a»',
      'psql -c «select purge_all()»',
      'psql -c «with a as (delete from b) select 1»',
      'psql -c «select 1» -o out',
      'mysql -e «select 1 into outfile a»',
    ],
  ],
}

test.each(Object.entries(FAMILIES))('%s', (_family, [reading, changing]) => {
  expect([...reading, ...changing].filter(isReadonly)).toEqual(reading)
})

test('no other arguments make a writing option read-only', () => {
  const { pick, below } = seeded(11)
  const writing = ['sort -o out', 'find -delete', 'sed -i p', 'git log --output=out', 'yq -i .', 'fd -x rm']
  const others = ['a', '-n', '-r', '--', '--x', '--x=1', '-', '«»', '--help', '--version']
  for (let round = 0; round < 3000; round++) {
    const line = [pick(writing), ...Array.from({ length: below(4) }, () => pick(others))].join(' ')
    expect(isReadonly(line), line).toBe(false)
  }
})

test.each([
  ['cd frontend; git status', true],
  ['Set-Location /home/dev/project/api; git log -3', true],
  ['cd $elsewhere; git status', false],
  ['curl localhost:3000/health -Method Post', false],
])('in PowerShell, %j is read-only: %s', (command, expected) => {
  expect(effectsOf({ tool_name: 'PowerShell', tool_input: { command } }).readonly).toBe(expected)
})

test.each([
  ["sqlite3 -readonly app.db 'select '*", 'select edit(1,2)'],
  ["psql -c 'select '*", 'select purge()'],
  ['gh api graphql -f query=m*', 'query=mutation{a}'],
  ['jq -r .e*', '.env'],
])('%j is approved unless the shell would put a file’s name in it', async (command, file) => {
  const approving = { [USER_RULES]: 'packs: [approve-readonly]\n' }
  expect(await machine(approving).verdict(command)).toBe('allow')
  expect(await machine({ ...approving, [file]: '' }).verdict(command)).not.toBe('allow')
})
