// Git, and the other version control systems.

import { among } from '../base/table.ts'
import { commandKey } from '../losses/change.ts'
import { type CommandLine, operandsIn } from '../match/command-line.ts'
import { type Arguments, restate, splitAtOperand } from './arguments.ts'
import { gitActions, isFileToCheckOut, reachesFurther } from './git-actions.ts'
import { followGitList, followReversedDiff } from './lists.ts'
import { type Call, type Handler, LITTLE_KNOWN, type Shell, type Spec } from './spec.ts'
import {
  fromAll,
  joined,
  known,
  originMask,
  pieces,
  setting,
  textsOf,
  unknown,
  type Value,
  withText,
  wordsOf,
} from './value.ts'

/** Follows a subcommand, given the arguments after its name. */
type Subcommand = (call: Arguments, shell: Shell) => Value | undefined

const COMMAND_SETTING = /^(core\.(sshcommand|pager|editor|fsmonitor|askpass)|sequence\.editor|diff\.external|pager\.)/

/** The current branch, under the name that git always accepts for it. */
const currentBranch = (): Value => unknown(0, 'HEAD\n')

const changesNothing = (call: Arguments): boolean => call.has('-n --dry-run --cached --check --stat')

const showBlobs: Subcommand = ({ operands }, shell) => {
  const blobs = operands.filter(({ text }) => /^[^:]*:[^/]/.test(text))
  const files = blobs.map((blob) => withText(blob, blob.text.slice(blob.text.indexOf(':') + 1)))
  return unknown(fromAll(files.map((file) => shell.read(file, { fromHistory: true }))))
}

const showLines: Subcommand = (call, shell) => {
  if (call.has('--no-index')) return unknown(fromAll(call.operands.map((file) => shell.read(file))))
  if (!call.has('--stat --name-only --quiet')) shell.readSecrets(call.operands)
  return unknown()
}

const contactRemotes: Subcommand = ({ operands }, shell) => {
  for (const url of operands) if (/^(\w+:\/\/[^/]|\w+@[\w.-]+:)/.test(url.text)) shell.contact(url)
}

const holdsCredential = (address: string): boolean => /^https?:\/\/([^/@]*:[^/@]+|[^/@]{20,})@/i.test(address)

const showRemotes = ({ disk, cwd }: Shell): Value =>
  unknown(disk.remoteAddresses(cwd).some(holdsCredential) ? originMask('secret-value') : 0)

const checkout: Subcommand = (call, shell) => {
  const dashes = call.options.find(({ names }) => names[0] === '--')
  const [only, another] = call.operands
  if (dashes) for (const file of call.between(dashes.at).operands) shell.write(file, undefined, 'recursive')
  else if (
    only &&
    !another &&
    !call.has('-b -B --orphan --ours --theirs -t --track') &&
    isFileToCheckOut(only.text, shell)
  )
    restate(shell, [...wordsOf(['git', 'checkout', '--']), only])
}

const subcommands = (): Record<string, Subcommand> => ({
  show: showBlobs,
  'cat-file': showBlobs,
  diff: showLines,
  blame: showLines,
  log: (call, shell) => (call.has('-p --patch') ? showLines(call, shell) : undefined),
  branch: (call) => (call.has('--show-current') ? currentBranch() : undefined),
  'symbolic-ref': (call) => (call.has('--short') && call.operands[0]?.text === 'HEAD' ? currentBranch() : undefined),
  'rev-parse'(call, shell) {
    if (call.has('--show-toplevel')) return known(`${shell.disk.checkoutRoot(shell.cwd) ?? shell.place.root}\n`)
    return call.has('--abbrev-ref') && textsOf(call.operands).join() === 'HEAD' ? currentBranch() : undefined
  },
  remote: (call, shell) =>
    call.has('-v --verbose') || among('get-url show', call.operands[0]?.text ?? '') ? showRemotes(shell) : undefined,
  config: (call, shell) =>
    call.has('-l') || (call.operands.length === 1 && /^remote.*url/.test(call.operands[0]?.text ?? ''))
      ? showRemotes(shell)
      : undefined,
  clone: contactRemotes,
  fetch: contactRemotes,
  pull: contactRemotes,
  push: contactRemotes,
  'ls-remote': contactRemotes,
  rebase(call, shell) {
    for (const code of call.values('-x')) shell.run(code)
  },
  bisect(call, shell) {
    const [verb] = operandsIn(call)
    if (verb?.text === 'run') shell.exec(call.args.slice(verb.at + 1))
  },
  submodule(call, shell) {
    const [verb, code] = operandsIn(call)
    if (verb?.text === 'foreach' && code) shell.inner({ via: 'git' }).run(joined(call.args.slice(code.at), ' '))
  },
  add(call, shell) {
    if (!changesNothing(call)) shell.readSecrets(call.operands)
  },
  apply(call, shell) {
    if (!changesNothing(call)) shell.run(call.operands[0] ? shell.read(call.operands[0]) : shell.stdin, 'patch')
  },
  rm(call, shell) {
    // What git removes it can restore, so `.` is no sweeping delete of the project.
    for (const file of changesNothing(call) ? [] : call.operands)
      shell.remove(file, { recursive: call.has('-r') && file.text !== '.', change: { kind: 'prune' } })
  },
  mv(call, shell) {
    if (!changesNothing(call)) restate(shell, [known('mv'), ...call.operands])
  },
  restore(call, shell) {
    if (!call.has('-S') || call.has('-W')) for (const file of call.operands) shell.write(file, undefined, 'recursive')
  },
  checkout,
})

/** The settings given on the command line and in the environment, by lower-case key. */
function settingsGiven(own: Arguments, shell: Shell): Map<string, Value> {
  const pairs = [...pieces(shell.assigned('GIT_CONFIG_PARAMETERS') ?? known(''), "'"), ...own.values('-c')].map(setting)
  for (let i = 0, key = shell.assigned('GIT_CONFIG_KEY_0'); key; key = shell.assigned(`GIT_CONFIG_KEY_${++i}`))
    pairs.push([key.text, shell.assigned(`GIT_CONFIG_VALUE_${i}`) ?? unknown()])
  return new Map(pairs.flatMap((pair) => (pair ? [[pair[0].toLowerCase(), pair[1]]] : [])))
}

function followSubcommand(verb: string, call: Arguments, shell: Shell): Value | undefined {
  for (const file of call.values('--output')) shell.write(file)
  const table = subcommands()
  const output = Object.hasOwn(table, verb) ? table[verb]?.(call, shell) : undefined
  // These write wherever they are told, so the files that they name stay in doubt.
  return output ?? (among('clone worktree stash config init', verb) ? undefined : unknown())
}

const REDIRECTING_VARIABLES = ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE', 'GIT_COMMON_DIR']

function noteActions(whole: Call, verb: string, call: Arguments, shell: Shell, hasSettings: boolean): void {
  const actions = gitActions(verb, call, shell)
  if (actions.length === 0) return
  const isRedirected =
    hasSettings || !hasHarmlessOwnOptions(whole) || REDIRECTING_VARIABLES.some((name) => shell.assigned(name))
  const uncertain = isRedirected || reachesFurther(verb, call, shell)
  // A list that another program gives could name any file.
  const hasList = call.operands.some(({ text, unknown }) => unknown && /^\$(input|\()/.test(text))
  for (const action of actions.map((each) => (hasList && each.does === 'discard' ? { ...each, paths: [] } : each)))
    shell.note({ kind: 'git', command: commandKey(whole.command), folder: shell.cwd, uncertain, action })
}

const git: Handler = (call, outer) => {
  const { own, rest } = splitAtOperand(call)
  const [verb, ...args] = rest
  if (!verb) return undefined
  const shell = outer.inner({ cd: own.values('-C') })
  const settings = settingsGiven(own, shell)
  for (const [key, value] of settings) {
    if (!COMMAND_SETTING.test(key) || among('cat true false', value.text || 'cat')) continue
    call.command.indirect = true
    outer.inner({ via: 'git' }).run(value)
  }
  const start = call.args.length - rest.length
  const alias = settings.get(`alias.${verb.text.toLowerCase()}`)
  if (!alias || alias.text.split(' ')[0] === verb.text) {
    if (verb.text === 'apply') followReversedDiff(call.between(start + 1), shell)
    noteActions(call, verb.text, call.between(start + 1), shell, settings.size > 0)
    return followSubcommand(verb.text, call.between(start + 1), shell)
  }
  const inner = outer.inner({ via: 'git' })
  if (alias.text[0] === '!') return inner.run(joined([withText(alias, alias.text.slice(1)), ...args], ' '))
  return inner.exec([known('git'), ...call.args.slice(0, start), ...pieces(alias, /\s+/), ...args])
}

/** Any other of git's own options, such as `-c`, can make a subcommand run a program. */
const HARMLESS_OWN = '-C|-P|--no-pager|--no-optional-locks'

function hasHarmlessOwnOptions(line: CommandLine): boolean {
  const start = operandsIn(line)[0]?.at ?? Infinity
  return line.options.every(({ names, at }) => at > start || HARMLESS_OWN.split('|').includes(names[0] ?? ''))
}

/** These subcommands tell of a file's standing, and nothing of its content. */
function namesOnlyListed(line: CommandLine): number[] {
  const [verb, ...paths] = operandsIn(line)
  return among('check-ignore check-attr ls-files', verb?.text ?? '') ? paths.map(({ at }) => at) : []
}

const LISTING = `${HARMLESS_OWN}|-a|--all|-r|--remotes|-v|--verbose|--sort|--format|--color|--no-color|--column|-i|-n`
const PATHS = '-U/--unified= --inter-hunk-context= --conflict= --pathspec-from-file='

export const versionControl = (): Record<string, Spec> => ({
  git: {
    options: '-C= -c= --git-dir= --work-tree= --namespace= --config-env= --attr-source=',
    abbreviates: true,
    subcommandFirst: true,
    subcommands: {
      'diff log show': '--grep= --author= -S= -G= -n/--max-count= --since= --until= --output= --ext-diff',
      clone: '-b/--branch= --depth= -o/--origin= -c/--config= --filter= --reference= -j/--jobs=',
      commit: '-m/--message= -F/--file= -C= -c= --author= --date= -n/--no-verify --amend',
      push: `-f/--force --force-with-lease --force-if-includes -d/--delete --mirror --prune -n/--dry-run --no-verify
        -u/--set-upstream --repo= -o/--push-option= --receive-pack= --exec=`,
      branch: `-d/--delete -f/--force -m/--move -c/--copy -l/--list -u/--set-upstream-to= --unset-upstream
        --edit-description --sort= --format= --points-at=`,
      checkout: `-f/--force -b= -B= --orphan= -p/--patch -m/--merge --ours --theirs ${PATHS}`,
      clean: '-f/--force -d -x -X -q/--quiet -n/--dry-run -i/--interactive -e/--exclude=',
      config: '-f/--file= --type= --default= -l/--list -e/--edit --unset --unset-all --add --replace-all',
      fetch: '-f/--force -u/--update-head-ok --upload-pack= --depth=',
      'filter-repo': '--force --dry-run --analyze --replace-text= --path=',
      gc: '--prune',
      grep: '-e= -f= -A= -B= -C= -O/--open-files-in-pager',
      'ls-remote': '--upload-pack= --exec=',
      merge: '-m/--message= --abort',
      prune: '-n/--dry-run --expire=',
      rebase: '--abort --skip --onto= -x/--exec=',
      reflog: '-n/--dry-run --expire= --expire-unreachable= --output=',
      reset: '--hard --merge --keep --soft --mixed',
      restore: `-S/--staged -W/--worktree -p/--patch -s/--source= ${PATHS}`,
      rm: '-f/--force -n/--dry-run --cached',
      stash: '-m/--message= --output=',
      switch: '-f/--force --discard-changes -c/--create= -C/--force-create= --orphan=',
      tag: '-d/--delete -f/--force -l/--list -m/--message= -F/--file= --sort= --format= --points-at=',
      'update-ref': '-m/--message=',
      worktree: '-f/--force -b= -B=',
      'archive format-patch diff-tree rev-list': '--output=',
    },
    readonly: [
      'status|log|diff|show|blame|annotate|shortlog|describe|grep|cherry|range-diff|whatchanged|version|ls-files|ls-tree',
      'cat-file|rev-parse|rev-list|merge-base|name-rev|show-ref|show-branch|for-each-ref|diff-tree|diff-files|diff-index',
      'check-ignore|check-attr|check-ref-format|count-objects|verify-pack',
      `branch|tag $ only:${LISTING}|--show-current`,
      `branch|tag -l|--contains|--no-contains|--merged|--no-merged|--points-at only:${LISTING}`,
      'remote|ls-remote|reflog $',
      'remote get-url',
      'remote show origin|upstream $',
      'ls-remote origin|upstream',
      'stash|notes list|show',
      'worktree|sparse-checkout list',
      'submodule status|summary',
      'bisect log',
      'reflog show',
      'lfs ls-files|status',
      `symbolic-ref * $ only:${HARMLESS_OWN}|--short|-q|--quiet`,
      'help $ only:',
      'help * $ only:',
      `config *.* $ !*oken*|*ass*|*ecret*|*key|*Key|http*|credential*|url* only:${HARMLESS_OWN}|--get|--get-all|--global|--local|--bool|--show-origin`,
    ],
    readonlyOnly: '!--output|--ext-diff|-O|--upload-pack|--exec|--help|--filters|--no-exclude-standard|--no-index',
    readonlyIf: hasHarmlessOwnOptions,
    neverOpens: namesOnlyListed,
    printsSecret: ['credential fill', 'credential-* get'],
    takesProse: true,
    harmsOnlyNamed: (args) => !args.includes('push'),
    lists: followGitList,
    follow: git,
  },
  'hg svn jj dvc': { takesProse: true },
  'hub tea': { ...LITTLE_KNOWN, takesProse: true },
})
