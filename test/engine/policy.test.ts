// `reaches`, `with`, and the facts that each command sees for itself.
import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { evaluateRules } from '../../src/engine/evaluate.ts'
import { diskContext } from '../../src/hook/context.ts'
import { parseConfig } from '../../src/rules/load/config.ts'
import { groupsOf } from '../../src/rules/load/groups.ts'
import { machine, shellCall } from '../support/machine.ts'
import { PROJECT_RULES, ruleFile, toolCall, withRules } from '../support/rules.ts'
import { git } from '../unsaved/repository.ts'

const before = (rule: object) => ({ event: 'PreToolUse', then: 'deny', ...rule })

/** Judges shell commands in process, by these rules alone. */
async function judgeWith(rules: object[], files: Record<string, string> = {}, env = {}, gitCommands: string[] = []) {
  const { home, project } = machine(files)
  const config = await parseConfig(ruleFile(rules), 'hooks.yaml')
  for (const command of gitCommands) git(project, ...command.split(' '))
  const groups = await groupsOf([{ config }], { home, loadPack: async () => undefined })
  const context = diskContext({ home, root: project, cwd: project }, { PATH: process.env.PATH, ...env })
  return (command: string) => evaluateRules(shellCall(command), groups, context)
}

async function expectDenied(judging: ReturnType<typeof judgeWith>, denied: string[], passed: string[]) {
  const judge = await judging
  for (const command of denied) expect.soft((await judge(command)).action, command).toBe('deny')
  for (const command of passed) expect.soft((await judge(command)).action, command).toBeUndefined()
}

describe('reaches', () => {
  const ALLOW_LIST = before({ reaches: ['*', '!github.com', '!*.github.com', '!localhost', '!::1'] })
  const REMOTES = '[remote "origin"]\n\turl = git@github.com:a/b\n[remote "fork"]\n\turl = https://example.org/b\n'

  test('an allow-list', () =>
    expectDenied(
      judgeWith([ALLOW_LIST], { '.git/config': REMOTES }, {}, ['init']),
      [
        'curl https://github.com.example.org',
        'curl https://notgithub.com',
        'curl https://github.com@example.org',
        'curl "https://$NAME.github.com"',
        'curl "https://github.com$REST"',
        'curl "https://localhost:$PORT@example.org/"',
        'curl "$(cat address)"',
        'curl `cat address`',
        'cat addresses | xargs curl',
        'wget -i addresses',
        'pip install -i https://example.org/simple config',
        'psql -h db.example.org app',
        'mongosh mongodb://db.example.org/app',
        'curl --connect-to github.com:443:example.org:443 https://github.com',
        'git clone git@example.org:a/b',
        'git clone "$ADDRESS"',
        'git push fork',
        'git fetch --all',
        'git remote add other ssh://example.org/b && git push other',
        'ssh me@example.org ls',
        'ssh -J example.org localhost ls',
        'ssh -N -L 80:localhost:80 example.org',
        'scp a example.org:b',
        'rsync -a a/ me@example.org:b',
        'sftp example.org',
        'nc example.org 80',
        'pip install --index-url=https://example.org/simple a',
        `python3 -c "import requests; requests.get('https://example.org')"`,
      ],
      [
        'curl https://API.GitHub.com./a',
        'curl "http://localhost:$PORT/health"',
        'curl "http://localhost:${PORT:-3000}"',
        'curl localhost:$PORT/health',
        'curl "http://[::1]:3000/"',
        'curl "https://api.github.com/repos/$REPO?a=$(date)"',
        'curl "https://x:$TOKEN@github.com/a"',
        'http :3000/health',
        'curl --max-filesize 100 https://github.com',
        'npm run dev -- --url https://example.org',
        'git push',
        'git pull origin main',
        'git clone ../other',
        'ssh -T git@github.com',
        'echo https://example.org',
        'ls',
      ],
    ))

  test('a deny-list takes no unknown host for its own', () =>
    expectDenied(
      judgeWith([before({ reaches: '*.prod.test' })]),
      ['ssh db.eu.prod.test'],
      ['curl "$URL"', 'ssh prod.test'],
    ))

  test('a fetch tool, with the hosts that matched', async () => {
    const { hook } = withRules([{ ...ALLOW_LIST, message: 'No {{call.reaches}}.' }])
    expect(await hook(toolCall('WebFetch', { url: 'https://docs.github.com/a' }))).toBeUndefined()
    const reply = await hook(toolCall('web_extract', { urls: ['https://github.com', 'https://example.org/a'] }))
    expect(reply.hookSpecificOutput.permissionDecisionReason).toContain('No example.org.')
  })

  test('an allow needs every host', async () => {
    const judge = await judgeWith([before({ runs: 'curl', reaches: 'github.com', then: 'allow' })])
    expect((await judge('curl https://github.com')).action).toBe('allow')
    expect((await judge('curl https://github.com https://example.org')).action).toBeUndefined()
  })
})

describe('with', () => {
  const swap = (runs: string, words: string) => before({ runs, with: words, then: 'rewrite' })
  const RULES = [
    swap('npm ^install|i', 'pnpm install'),
    swap('npm ^ci', 'pnpm install --frozen-lockfile'),
    swap('npx', 'pnpm dlx'),
    swap('pip ^install', 'uv pip install'),
    swap('git push --force', 'git push --force-with-lease'),
    swap('git commit --no-verify', 'git commit'),
    swap('kubectl --context=prod', 'kubectl --context staging'),
    swap('rm -rf *', 'trash'),
    swap('greet', `say "it's me" {{call.env.WHO}}`),
  ]

  test.each([
    ['cd web  &&\tnpm   install # npm install\n', 'cd web  &&\tpnpm   install # npm install\n'],
    ['npm i "a b" $X; npm ci | npx c', 'pnpm install "a b" $X; pnpm install --frozen-lockfile | pnpm dlx c'],
    ['echo npm install 好😀 && npm install', 'echo npm install 好😀 && pnpm install'],
    [
      'CI=1 sudo -u me /usr/bin/npm 2>&1 --prefix web "install" >log',
      'CI=1 sudo -u me pnpm 2>&1 --prefix web "install" >log',
    ],
    ['for d in a b; do (cd $d && npm install); done', 'for d in a b; do (cd $d && pnpm install); done'],
    ['echo "$(npm install)"', 'echo "$(pnpm install)"'],
    ['cat <<X\r\nnpm install\r\nX\r\nnpm install a\r\n', 'cat <<X\r\nnpm install\r\nX\r\npnpm install a\r\n'],
    ['npm install npm && npm test', 'pnpm install npm && npm test'],
    ['pip -q install a', 'uv pip -q install a'],
    ['git -C x push origin main -f', 'git -C x push origin main --force-with-lease'],
    ['git commit --no-verify -m "a  b"', 'git commit -m "a  b"'],
    ['kubectl get pods --context prod', 'kubectl get pods --context staging'],
    ['rm -f -r build', 'trash build'],
    ['greet', `say 'it'\\''s me' '$(id); x'`],
  ])('%j', async (line, rewritten) => {
    const { action, input } = await (await judgeWith(RULES, {}, { WHO: '$(id); x' }))(line)
    expect([action, input?.command]).toEqual(['rewrite', rewritten])
  })

  test.each([
    "sh -c 'npm install'",
    "npm install; eval 'npm install'",
    'M=npm; $M install',
    'V=install; npm $V',
    'git push -uf origin a',
  ])('%s cannot be changed in place, so it is refused', async (line) => {
    expect(await (await judgeWith(RULES))(line)).toMatchObject({
      action: 'deny',
      reason: expect.stringContaining('Make the call again with'),
    })
  })

  test('a script is left to the user', async () => {
    const judge = await judgeWith(RULES, { 'setup.sh': 'ls\nnpm install\n' })
    expect(await judge('npm ci && sh setup.sh')).toMatchObject({
      action: 'ask',
      reason: expect.stringContaining('setup.sh:2 runs `npm install`'),
      input: { command: 'pnpm install --frozen-lockfile && sh setup.sh' },
    })
  })

  test('the new line is judged too', async () => {
    const judge = await judgeWith([...RULES, before({ runs: 'pnpm' })])
    expect((await judge('npm install')).action).toBe('deny')
  })

  test("a project's rewrite waits for trust, also when only its words change; its refusal does not", async () => {
    const { hook, run, write } = machine({ [PROJECT_RULES]: ruleFile([swap('npm', 'pnpm')]) })
    const reply = async () => (await hook(shellCall('cd a && npm ci')))?.hookSpecificOutput
    expect((await reply())?.updatedInput).toBeUndefined()
    await run(['trust', '--yes'])
    write(PROJECT_RULES, ruleFile([swap('npm', 'other')]))
    expect((await reply()).updatedInput.command).toBe('cd a && pnpm ci')
    write(PROJECT_RULES, ruleFile([before({ runs: 'npm', with: 'bun', message: 'We use bun.' })]))
    expect((await reply()).permissionDecisionReason).toContain('We use bun. Run this instead: cd a && bun ci')
  })
})

describe('what a command sees', () => {
  const onMain = before({ runs: 'git commit', when: 'call.branch == "main"' })
  const MAIN = { '.git/HEAD': 'ref: refs/heads/main\n', 'notes.md': '' }
  const FIRST = ['init', 'commit --allow-empty -m first']

  test('the branch, from main', () =>
    expectDenied(
      judgeWith([onMain], MAIN, {}, [...FIRST, 'branch topic']),
      [
        'git commit -m a && git checkout -b fix',
        'git checkout notes.md && git commit -m a',
        'git checkout topic -- notes.md && git commit -m a',
        'git branch fix && git commit -m a',
        'git switch topic && git commit -m a && git switch - && git commit -m b',
        'git worktree add -b fix .trees/fix && git commit -m a',
      ],
      [
        'git checkout -b fix && git add -A && git commit -m a && git checkout main',
        'git switch topic && git commit -m a',
        'git checkout -t origin/fix && git commit -m a',
        'git switch --detach && git commit -m a',
        'git branch -m fix && git commit -m a',
        'git worktree add -b fix .trees/fix && cd .trees/fix && git commit -m a',
      ],
    ))

  test('the branch, from another', () =>
    expectDenied(
      judgeWith([onMain], { ...MAIN, '~/other/.git/HEAD': 'ref: refs/heads/main\n' }, {}, [
        ...FIRST,
        'checkout -b feature',
      ]),
      ['git checkout main && git commit -m a', 'git status; git -C ../other commit -m a', 'git switch - && git commit'],
      ['git commit -m a', 'git -C ../other switch main && git commit -m a'],
    ))

  const inProd = before({ runs: 'aws', when: 'call.env.AWS_PROFILE == "prod"' })

  test('a variable that is inherited', () =>
    expectDenied(
      judgeWith([inProd], {}, { AWS_PROFILE: 'prod' }),
      ['aws s3 ls', 'AWS_PROFILE=dev aws s3 ls; aws s3 ls', '(export AWS_PROFILE=dev); aws s3 ls'],
      [
        'export AWS_PROFILE=dev && aws s3 ls',
        'AWS_PROFILE=dev; aws s3 ls',
        'unset AWS_PROFILE; aws s3 ls',
        'env -u AWS_PROFILE aws s3 ls',
        'env -i aws s3 ls',
      ],
    ))

  test('a variable that the call sets', () =>
    expectDenied(
      judgeWith([inProd], {}, { STAGE: 'prod' }),
      [
        'export AWS_PROFILE=prod; sh -c "aws s3 ls"',
        'env AWS_PROFILE=prod aws s3 ls',
        'AWS_PROFILE=$STAGE aws s3 ls',
        'for p in dev prod; do AWS_PROFILE=$p aws s3 ls; done',
        'if test -e a; then export AWS_PROFILE=prod; else export AWS_PROFILE=dev; fi; aws s3 ls',
        'if test -e a; then export AWS_PROFILE=dev; else export AWS_PROFILE=prod; fi; aws s3 ls',
      ],
      ['AWS_PROFILE=prod; aws s3 ls', 'AWS_PROFILE=prod ls; aws s3 ls', 'aws s3 ls; export AWS_PROFILE=prod'],
    ))

  test('a secret variable is masked in a message and in the log, and others are replayed', async () => {
    const message = '{{call.env.DB_PASSWORD}} as {{call.env.AWS_PROFILE}}'
    const { hook, run, path } = withRules([{ ...inProd, message }], { log: 'log.jsonl' })
    const env = { AWS_PROFILE: 'prod', DB_PASSWORD: 'plainwords', OTHER: 'never-read' }
    const reply = await hook(shellCall('AWS_PROFILE=dev aws s3 ls; aws s3 ls'), { env })
    expect(reply.hookSpecificOutput.permissionDecisionReason).toMatch(/^\[REDACTED:[\w-]+\] as prod/)
    expect(readFileSync(path('~/.xiangxin/log.jsonl'), 'utf8')).not.toMatch(/plainwords|never-read/)
    expect(JSON.parse((await run(['replay', '--json'])).stdout)).toMatchObject({ same: 1 })
  })
})

test.each([
  [{ adds: '(' }, 'regular expression'],
  [{ adds: 'a\\nb' }, 'one line at a time'],
  [{ adds: 'a', then: 'allow' }, 'cannot approve'],
  [{ adds: 'a', event: 'Stop' }, 'whole turn'],
  [{ reaches: 'https://github.com' }, 'no scheme, port or path'],
  [{ reaches: 'localhost:3000' }, 'no scheme, port or path'],
  [{ reaches: 'a.com', event: 'Review' }, 'never matches on Review'],
  [{ with: 'pnpm' }, 'needs "runs"'],
  [{ runs: 'npm', with: 'pnpm', then: 'ask' }, 'goes with'],
  [{ runs: 'npm', with: 'pnpm i && ls' }, 'plain words'],
  [{ runs: 'npm', with: 'pnpm $X' }, 'plain words'],
  [{ runs: 'npm', with: 'pnpm {{nothing}}' }, 'unknown name'],
  [{ when: 'call.env' }, 'name one variable'],
])('%j does not load', async (rule, message) => {
  await expect(async () => parseConfig(ruleFile([before(rule)]), 'hooks.yaml')).rejects.toThrow(message)
})
