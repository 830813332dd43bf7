import { changeDirectory, setting } from './builtins.ts'
import { restateGuardCall } from './guard-calls.ts'
import { has, type Options, parseOptions, valuesOf } from './options.ts'
import { handlerFor, listingOf, programName, runCommand } from './run.ts'
import { deeper, type Handler, type Run, type Scope, subshell } from './scope.ts'
import { runShell } from './shell.ts'
import { among, table } from './table.ts'
import { contact, readSecrets, write } from './trace.ts'
import { bits, joined, known, pieces, retext, textsOf, unknown, type Value } from './value.ts'
import { withEnvironment } from './variables.ts'

/** How a program starts another. Options are space-separated lists. */
interface Wrapper {
  /** The subcommands that do so; `a+b` is a subcommand of two words. */
  verbs?: string
  /** Options with a value, besides those below. */
  takes?: string
  /** How many operands come before the command. */
  skip?: number
  /** Options whose value is shell text, a directory to work in, or a file written. */
  code?: string
  chdir?: string
  writes?: string
  /** Options with which it runs nothing. */
  idle?: string
  /** Its operands are joined and given to a shell. */
  joins?: boolean
  /** Given no command, it starts a shell on its input. */
  shell?: boolean
  /** `indirect`: as another user or on another machine. `runner`: it does work of its own, such as installing. */
  kind?: 'indirect' | 'runner'
}

const CONTAINER =
  '-e --env --env-file -u --user -w --workdir -v --volume --mount -p --publish --name --network --net --entrypoint --platform -l --label -h --hostname -m --memory --cpus --add-host --cap-add --cap-drop --device --gpus --restart --pull --security-opt --tmpfs --index -f --file --project-name --profile -H --host --context'

const PLAIN_SWITCHES = '--foreground --preserve-status --ignore-environment --verbose'

/** pnpm and yarn take any other word for a program of the project. */
const PACKAGE_VERBS = `add install i remove rm uninstall update up upgrade link unlink import patch env run test list ls why
  outdated audit view info config store cache publish pack workspace workspaces npm global init create set version bin root`

const wrappers = table<Wrapper>(() => ({
  'setsid builtin busybox toybox unbuffer chronic noglob nocorrect': {},
  command: { idle: '-v -V' },
  exec: { takes: '-a' },
  env: { takes: '-u --unset -P -a --argv0 -S --split-string', chdir: '-C --chdir' },
  'time gtime': { takes: '-f --format', writes: '-o --output' },
  'timeout gtimeout': { takes: '-s --signal -k --kill-after', skip: 1 },
  'nice ionice stdbuf caffeinate': { takes: '-n --adjustment -c --class -i -o -e -t -w' },
  'taskset chrt': { skip: 1 },
  nohup: { kind: 'runner' },
  watch: { takes: '-n --interval', joins: true, kind: 'runner' },
  'hyperfine concurrently': {
    takes: '-w --warmup -r --runs -n --names',
    code: '-p --prepare --cleanup',
    joins: true,
    kind: 'runner',
  },
  flock: { takes: '-w --timeout -E', code: '-c --command', skip: 1, kind: 'runner' },
  script: { takes: '-t -T', code: '-c --command', skip: 1, kind: 'runner' },
  'strace ltrace': { takes: '-e -p -s -u -E -P', writes: '-o', kind: 'runner' },
  'sudo doas pkexec run0 gsudo': {
    takes: '-u --user -g --group -h --host -p --prompt -C -r -t -T -U',
    chdir: '-D --chdir',
    idle: '-l -v -k -e',
    shell: true,
    kind: 'indirect',
  },
  runuser: { takes: '-u -g', code: '-c --command', kind: 'indirect' },
  'su sg': { takes: '-s --shell -g -u', code: '-c --command', skip: 2, shell: true, kind: 'indirect' },
  'chroot gosu su-exec': { skip: 1, shell: true, kind: 'indirect' },
  'nsenter unshare systemd-run wsl fakeroot firejail proxychains proxychains4 torsocks sshpass': {
    takes: '-t --target --unit -p --property -d --distribution --user',
    kind: 'indirect',
  },
  'ssh autossh mosh': {
    takes: '-b -B -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w',
    idle: '-V -G -N',
    skip: 1,
    joins: true,
    shell: true,
    kind: 'indirect',
  },
  'docker podman nerdctl docker-compose podman-compose': {
    verbs: 'exec run container+exec container+run compose+exec compose+run',
    takes: CONTAINER,
    skip: 1,
    kind: 'indirect',
  },
  'kubectl oc': {
    verbs: 'exec run debug',
    takes: '--image -n --namespace -c --container --context --kubeconfig',
    skip: 1,
    kind: 'indirect',
  },
  'lxc incus multipass': { verbs: 'exec', skip: 1, kind: 'indirect' },
  'salt salt-ssh': { skip: 2, joins: true, kind: 'indirect' },
  adb: { verbs: 'shell', takes: '-s', joins: true, kind: 'indirect' },
  'at batch': { takes: '-q -t', idle: '-l -r -d -c -f', skip: 9, shell: true, kind: 'indirect' },
  'npx bunx pnpx uvx': { takes: '-p --package --from --with --python', code: '-c --call', kind: 'runner' },
  'npm pnpm yarn': {
    verbs: 'exec x dlx',
    takes: '--package --filter -F -w --workspace',
    code: '-c --call',
    chdir: '-C --prefix --dir --cwd',
    kind: 'runner',
  },
  'uv poetry pipenv pdm hatch rye pipx conda mamba micromamba pixi': {
    verbs: 'run tool+run',
    takes: '--with --python -p --project --package --extra --group --env-file -n --name --spec --from',
    chdir: '--directory --cwd',
    kind: 'runner',
  },
  'bundle rbenv pyenv asdf': { verbs: 'exec', kind: 'runner' },
  'doppler op infisical railway heroku dotenvx': {
    verbs: 'run',
    takes: '-a --app -p -c -e -f --env-file',
    kind: 'runner',
  },
  dotenv: { takes: '-e -c -v -f', kind: 'runner' },
  'direnv aws-vault mise': { verbs: 'exec x', skip: 1, kind: 'runner' },
  'nix-shell': { code: '--run --command', skip: 99, kind: 'runner' },
  tmux: {
    verbs: 'new new-session new-window split-window run-shell send-keys send',
    takes: '-s -t -n -c -L -S -x -y',
    joins: true,
    kind: 'runner',
  },
}))

/** Programs whose arguments are never a command, whatever they look like. */
const NEVER_WRAPS = `ls ll tree stat file du df man info help tldr type whereis whatis apropos hash ps pgrep pkill killall
  go cargo rustup just pip pip3 gem brew apt apt-get apt-cache dnf yum apk pacman snap gh glab aws az gcloud gsutil
  helm terraform tofu systemctl service journalctl launchctl mvn gradle gradlew dotnet composer pytest jest vitest mc rclone
  s3cmd hdfs hadoop svn hg jj dvc vault pass fly flyctl vercel netlify wrangler say logger xiangxin-hook`
/** Worth looking for behind an unknown prefix, besides the programs that have a handler. */
const CONSEQUENTIAL = `gh glab aws az gcloud gsutil helm terraform tofu pulumi mysql redis-cli dropdb
  systemctl shutdown crontab iptables cargo prisma rails rake cdk xiangxin-hook`

/** The scope in which a wrapper runs its command. */
export const wrapped = ({ program, scope }: Run, changes?: Partial<Scope>): Scope =>
  subshell(scope, { via: [...scope.via, program], ...changes })

function isNotable(word: string): boolean {
  const name = programName(word)
  if (
    (name !== word && !word.includes('bin/')) ||
    among('. : [ test set read install import export del make age', name)
  )
    return false
  return among(CONSEQUENTIAL, name) || handlerFor(name) !== undefined
}

/** Looks for a command among the arguments of a program that may be an unknown wrapper. */
export function guessInner(run: Run): Value | undefined {
  const { args } = run
  const isCode = (text: string, i: number) =>
    among('-a -c -C -x -s --command --cmd --exec --run', args[i - 1]?.text ?? '') &&
    isNotable(/^(?:spawn )?(\S+) /.exec(text)?.[1] ?? '')
  const code = args.find(({ text }, i) => isCode(text, i))
  const start = args.findIndex(({ text }, i) => i < args.length - 1 && isNotable(text))
  if (!code && start < 0) return undefined
  const inner = wrapped(run, { indirect: true })
  const outputs = [code ? runShell(inner, code) : known(''), runCommand(inner, start < 0 ? [] : args.slice(start))]
  return unknown(joined(outputs).from & ~bits('environment'))
}

/** A program that nothing here describes. */
export function unfamiliar(run: Run): Value | undefined {
  if (among(NEVER_WRAPS, run.program) && run.args[0]?.text !== 'ssh') return undefined
  restateGuardCall(run)
  return guessInner(run)
}

function reachOut(run: Run, options: Options, inner: Scope): void {
  const { scope } = run
  if (options.operands[0]) contact(scope, options.operands[0])
  scope.trace.sends |= scope.stdin.from
  for (const option of valuesOf(options, '-o')) {
    const code = /^(?:proxy|local|remote|knownhosts)command[= ]+(.*)/is.exec(option.text)?.[1]
    if (code) runShell(inner, retext(option, code))
  }
  changeDirectory(inner, known(scope.trace.place.home))
}

function unwrap(run: Run, wrapper: Wrapper): Value | undefined {
  const { program, args, scope } = run
  const { verbs, kind, joins } = wrapper
  const takes = [wrapper.takes, wrapper.code, wrapper.chdir, wrapper.writes].join(' ')
  let skip = wrapper.skip ?? 0
  if (verbs) {
    const [first = '', second] = textsOf(parseOptions(args, takes, 2).operands)
    if (among(verbs, `${first}+${second}`)) skip += 2
    else if (among(verbs, first)) skip += 1
    else if (among('pnpm yarn', program) && second && !among(PACKAGE_VERBS, first)) skip = 0
    else return first === 'cp' ? readSecrets(scope, [known(second?.replace(/^[^/]*:/, '') ?? '')])[0] : undefined
  }
  const options = parseOptions(args, takes, skip)
  // `--` may end the wrapper's own words before all of them are given.
  const dashes = args.findIndex(({ text }) => text === '--')
  const early = dashes >= 0 && !joins && verbs !== undefined && kind === 'runner'
  let argv = options.operands.slice(early ? Math.min(skip, options.operands.length - (args.length - dashes - 1)) : skip)
  // `command -v` takes only names, so with more options it is read as a run.
  if (has(options, wrapper.idle) && !(program === 'command' && argv.some(({ text }) => text[0] === '-'))) {
    if (has(options, '-e')) for (const file of argv) write(scope, file)
    if (program === 'command') return argv[0] && unknown(0, `/usr/local/bin/${argv[0].text}`)
    if (!has(options, '-k')) return undefined
  }
  const settings: [string, Value][] = []
  if (program === 'env' || kind === 'indirect') {
    if (program === 'env')
      argv = [...valuesOf(options, '-S --split-string').flatMap((text) => pieces(text, /[\s'"]+/)), ...argv]
    const start = argv.findIndex((word) => !/^(\w+=\S*$|--?$)/.test(word.text) && (joins || !/^\w+=/.test(word.text)))
    for (const pair of argv.splice(0, start < 0 ? argv.length : start).map(setting)) if (pair) settings.push(pair)
  }
  // It may be short for an option that writes a file or names another command.
  const isStrange = ({ name }: { name: string }) => name[1] === '-' && !among(`${takes} ${PLAIN_SWITCHES}`, name)
  if (!kind && options.flags.some(isStrange)) scope.trace.opaque = true
  const own = args.length - argv.length
  argv.unshift(...valuesOf(options, '--entrypoint').filter(({ text }) => text))
  const listing = listingOf(run)
  const codes = valuesOf(options, wrapper.code)
  if (kind !== 'runner' && argv.length + codes.length > 0)
    Object.assign(listing, { wrapper: true, args: listing.args.slice(0, Math.max(0, own)) })
  const elsewhere = kind === 'indirect' || (!kind && has(options, wrapper.chdir))
  const marks = { indirect: scope.indirect || elsewhere, implied: scope.implied || kind === 'runner' }
  const sameShell = program === 'command' || program === 'builtin'
  const inner = withEnvironment(sameShell ? deeper(scope) : wrapped(run, marks), settings)
  for (const file of valuesOf(options, wrapper.writes)) write(scope, file)
  for (const folder of valuesOf(options, wrapper.chdir)) changeDirectory(inner, folder)
  if (wrapper.joins && wrapper.shell) reachOut(run, options, inner)
  if (codes.length > 0) return joined(codes.map((code) => runShell(inner, code)))
  if (argv.length === 0) {
    if (program === 'env') return unknown(settings.length > 0 || has(options, '-i') ? 0 : bits('environment'))
    return wrapper.shell && (scope.stdin.text || scope.stdin.from) ? runCommand(inner, [known('sh')]) : undefined
  }
  if (joins) {
    // Quotes are often forgotten here, so `watch sh -c 'a b'` is also read as its author meant it.
    if (argv.slice(1).some(({ text }) => text.includes(' '))) runCommand({ ...inner, implied: true }, argv)
    return runShell(inner, joined(argv, ' '))
  }
  const [name, ...rest] = argv as [Value, ...Value[]]
  const command = kind === 'runner' ? retext(name, name.text.replace(/(?<=.)@[^/]*$/, '')) : name
  return runCommand(inner, [command, ...rest])
}

/** Programs that start another. */
export function wrapperHandler(program: string): Handler | undefined {
  const wrapper = wrappers(program)
  return wrapper && ((run) => unwrap(run, wrapper))
}
