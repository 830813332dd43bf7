import { describe, expect, test } from 'vitest'
import type { Command } from '../../src/match/command.ts'
import { commandPatternProblem, matchesCommand, programIndex } from '../../src/programs/matching.ts'
import { seeded } from '../support/random.ts'

function command(line: string, stdin?: string): Command {
  const [program, ...args] = (line.match(/"[^"]*"|\S+/g) ?? []).map((word) => word.replaceAll('"', ''))
  return { program: program as string, args, cwd: '/project', stdin }
}

type Row = [pattern: string, hits: string[], misses: string[]]

function table(rows: Row[], leading: boolean) {
  test.each(rows)('%s', (pattern, hits, misses) => {
    expect(commandPatternProblem(pattern)).toBeUndefined()
    const matching = [...hits, ...misses].filter((line) => matchesCommand(pattern, command(line), { leading }))
    expect(matching).toEqual(hits)
  })
}

describe('matching', () => {
  table(
    [
      [
        'git push --force|-f',
        ['git push -uf origin', 'git -C repo push origin --force', 'git push --forc', 'git push --no-force -f'],
        [
          'git push --force-with-lease',
          'git log --grep push -f',
          'git stash push -f',
          'git push -- -f',
          'git push -o -f',
          'git push -f --no-force',
          'git --no-pager log push -f',
        ],
      ],
      ['git push --force-with-lease', ['git push --force-w=main'], ['git push --force']],
      ['git reset --hard', ['git reset --har'], ['git commit -m "reset --hard"', 'git commit -m reset --hard']],
      ['git commit --no-verify', ['git commit -anm x'], ['git commit -m --no-verify', 'git commit -mn']],
      ['git commit -m wip*', ['git commit -m "wip: x"', 'git commit --message=wip'], ['git commit -m done']],
      ['kubectl delete namespace|ns', ['kubectl -n a delete ns b'], ['kubectl get ns delete', 'kubectl delete pod']],
      ['aws * delete-*', ['aws --region x ec2 delete-vpc'], ['aws delete-vpc', 'aws ec2 describe-vpcs']],
      [
        'kubectl --context=prod*|live',
        ['kubectl --context prod-eu get', 'kubectl get --context=prod', 'kubectl --context live'],
        ['kubectl --context dev get prod', 'kubectl get live'],
      ],
      ['tool --env prod go', ['tool --env prod go', 'tool go --env=prod'], ['tool --env dev go']],
      ['az ^^delete', ['az vm disk delete', 'az --x a vm delete'], ['az vm show -n delete']],
      ['<kubectl> ^delete', ['k -n a delete ns b', 'oc delete a'], ['helm delete a']],
      ['kubectl ^delete', ['kubectl delete a'], ['k delete a']],
      ['ls only:-l|-a', ['ls', 'ls -la x'], ['ls -lR']],
      [
        '<preview>',
        ['tool x --help', 'tool -h', 'git push -fn'],
        ['tool -h db x', 'tool x help', 'tool --dry-run=false'],
      ],
      ['docker prune', ['docker system prune'], ['docker ps']],
      ['npm ^publish', ['npm --loglevel warn publish', 'npm -w a publish'], ['npm run publish', 'npm -w publish ci']],
      ['rm -rf', ['rm -fr a', 'rm -r a -f', 'rm --recursive --force a'], ['rm -r a', 'rm -- -rf']],
      ['find -delete', ['find . -delete'], ['find . -depth -ls -type d']],
      ['helm uninstall !--dry-run', ['helm uninstall a --dry-run=false'], ['helm uninstall a --dry-run']],
      ['git push $', ['git push', 'git push -o ci.skip'], ['git push origin']],
      ['git checkout -- *', ['git checkout main -- a'], ['git checkout main --', 'git checkout main']],
      ['git push -f|+*', ['git push origin +main', 'git push -f'], ['git push origin main']],
      ['(?i)Stop-Computer -Force', ['stop-computer -FORCE'], ['stop-computer -Confirm']],
      ['./bin/deploy.sh "two words"', ['deploy.sh "two words"'], ['deploy.sh two words']],
      ['mkfs* text:/^\\/dev\\//', ['mkfs.ext4 /dev/sda'], ['mkfs.ext4 disk.img']],
      [
        'psql sql:/^drop table /',
        ['psql -c "select 1; /* x */ DROP  TABLE a"', 'psql "--command=drop table a"', 'psql "-cdrop table a"'],
        [`psql -c "select '; drop table a'"`, 'psql -c "select 1 -- ; drop table a"'],
      ],
    ],
    false,
  )

  test('sees variables and wrappers', () => {
    const given = { ...command('aws s3 ls'), env: { AWS_PROFILE: 'prod-eu' }, via: ['ssh'] }
    const patterns = ['aws env:AWS_PROFILE=prod* s3', 'aws via:ssh', 'aws env:AWS_PROFILE=dev', 'aws !via:*']
    expect(patterns.map((pattern) => matchesCommand(pattern, given))).toEqual([true, true, false, false])
  })

  test('regex words see stdin', () => {
    expect(matchesCommand('psql sql:/^truncate /', command('psql', '\\c app\n-- go\nTRUNCATE a;'))).toBe(true)
  })
})

describe('leading', () => {
  table(
    [
      [
        'npm test',
        ['npm test', 'npm test -- --watch'],
        ['npm publish --tag test', 'npm --tag test publish', 'npm --x test publish', 'npm --script-shell=x test'],
      ],
      ['git log', ['git log -p'], ['git -c core.pager=x log', 'git --exec-path=. log']],
      ['git -C * status', ['git -C a status'], ['git -C a -c b=c status', 'git -C status push']],
      ['python -m pytest', ['python -m pytest -x'], ['python x.py -m pytest', 'python -c pytest -m']],
      ['python --version', ['python --version'], ['python x.py --version', 'python -cx --version']],
      ['tool run -n', ['tool run -n', 'tool run a -n'], ['tool run -name', 'tool run -on', 'tool run -- -n']],
      ['tool --env=dev up', ['tool --env dev up'], ['tool --env dev down up', 'tool --env dev --env prod up']],
      ['ls -la', ['ls -la', 'ls -al a', 'ls -l -a'], ['ls -l']],
      ['cat docs/*', ['cat docs/a.md'], ['cat docs/../../a']],
      ['git diff *', ['git diff main..topic'], ['git diff']],
      ['make test $', ['make test'], ['make test deploy', 'make test -f other']],
    ],
    true,
  )
})

test.each([
  '',
  '--force',
  'git a||b',
  'git a | b',
  'git "open',
  'a text:/(/',
  'a text:/b',
  'a ^-f',
  'a && b',
  '<nothing> a',
])('refuses %j', (pattern) => expect(commandPatternProblem(pattern)).toBeTypeOf('string'))

test('names the programs that a pattern can match', () => {
  expect(programIndex(['(?i)Git.exe|/bin/hg push', '<sql>'])).toBe(' git hg <sql> ')
  expect(programIndex(['mkfs* a'])).toBeUndefined()
})

describe('properties', () => {
  const { pick, text, below } = seeded(7)
  const ARGS = ['push', 'a', '-f', '-rf', '--', '-', '--x=1', '--x', '-m', '-C', '', '--no-force', '*', '中', '-=']
  const someArgs = () => Array.from({ length: below(6) }, () => pick(ARGS))

  test('a valid pattern never throws, and leading only narrows it', () => {
    const pieces = [...ARGS, ' ', ' ', ' ', '|', '!', '^', '$', '"', 'text:/', 'sql:/', '/', '(', '\\']
    let matched = 0
    for (let round = 0; round < 20000; round++) {
      const program = pick(['git', 'tool', 'find'])
      const pattern = `${pick(['', '(?i)'])}${program} ${text(pieces, 5)}`
      if (commandPatternProblem(pattern)) continue
      const given = { program, args: someArgs(), cwd: '/' }
      const loosely = matchesCommand(pattern, given)
      if (matchesCommand(pattern, given, { leading: true })) expect(loosely, pattern).toBe(true)
      if (loosely) matched++
    }
    expect(matched).toBeGreaterThan(500)
  })

  test('an allowed subcommand is the first argument, and a commit never matches a push', () => {
    for (let round = 0; round < 5000; round++) {
      const args = someArgs()
      expect(matchesCommand('tool push', { program: 'tool', args, cwd: '/' }, { leading: true }), `${args}`).toBe(
        args[0] === 'push',
      )
      expect(matchesCommand('git push', { program: 'git', args: ['commit', ...args], cwd: '/' })).toBe(false)
    }
  })
})
