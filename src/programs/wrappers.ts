// Programs whose job is to start another.

import { among } from '../base/table.ts'
import type { Subject } from '../match/pattern.ts'
import { splitAtOperand } from './arguments.ts'
import { RUBY_INSTALLS } from './installers.ts'
import { type Call, type Handler, LITTLE_KNOWN, type Spec, type Wrapper } from './spec.ts'
import { joined, known, originMask, pieces, unknown } from './value.ts'
import { unwrap } from './wrap.ts'

const command: Handler = (call, shell) => {
  const { own, rest } = splitAtOperand(call)
  // `command -v` takes only names, so with more options it is read as a run.
  const onlyLooksUp = own.has('-v -V') && !rest.some(({ text }) => text[0] === '-')
  if (!onlyLooksUp) return unwrap(call, shell, { kind: 'builtin' })
  return rest[0] && unknown(0, `/usr/local/bin/${rest[0].text}`)
}

const looksUpNames = ({ command: { args } }: Subject): boolean =>
  among('-v -V', args[0] ?? '') && !args.slice(1).some((arg) => arg[0] === '-')

/** Shortens the output of the program that its subcommand names, or of the command after it. */
const rtk: Handler = (call, shell) => {
  const [verb, ...args] = splitAtOperand(call).rest
  if (!verb) return undefined
  const inner = shell.inner({ via: 'rtk', implied: true })
  const isText = among('err test summary run', verb.text) || (verb.text === 'proxy' && args[0]?.text.includes(' '))
  if (isText) return inner.run(joined(args.slice(args[0]?.text === '-c' ? 1 : 0), ' '))
  if (verb.text === 'proxy') return inner.exec(args)
  return inner.exec([verb.text === 'read' ? known('cat') : verb, ...args])
}

const ENV: Wrapper = {
  chdir: '-C',
  settings: true,
  command: (own, call, start) => [
    ...own.values('-S').flatMap((it) => pieces(it, /[\s'"]+/)),
    ...call.args.slice(start),
  ],
}

const env: Handler = (call, shell) => {
  const showsAll = call.operands.length === 0 && !call.has('-i')
  return unwrap(call, shell, ENV) ?? unknown(showsAll ? originMask('environment') : 0)
}

/** With nothing after its settings, `env` prints them. */
const startsProgram = ({ args }: Call): boolean =>
  args.slice(-1).some(({ from, text }) => !(from & originMask('secret-text')) && !among('env printenv', text))

const sudo: Handler = (call, shell) => {
  const { own, rest } = splitAtOperand(call)
  if (!own.has('-e')) return unwrap(call, shell, { chdir: '-D', idle: '-l -v', shell: true, kind: 'indirect' })
  for (const file of rest) shell.write(file)
  return undefined
}

const RUNNER: Wrapper = { kind: 'runner' }
const INDIRECT: Wrapper = { kind: 'indirect' }

export const wrappers = (): Record<string, Spec> => ({
  'timeout gtimeout': {
    options: '-s/--signal= -k/--kill-after= --foreground --preserve-status -v/--verbose',
    wraps: { skip: 1 },
  },
  env: {
    options: '-u/--unset= -P= -a/--argv0= -S/--split-string= -C/--chdir= -i/--ignore-environment -0/--null -v/--debug',
    loadsSettings: startsProgram,
    follow: env,
  },
  command: { options: '-p -v -V', readonly: true, readonlyIf: looksUpNames, follow: command },
  builtin: { wraps: { kind: 'builtin' } },
  'time gtime': { options: '-f/--format= -o/--output= -p -l -a -v/--verbose', wraps: { writes: '-o' } },
  exec: { options: '-a= -c -l', wraps: {} },
  'setsid busybox toybox unbuffer chronic noglob nocorrect': { wraps: {} },
  nice: { options: '-n/--adjustment=', wraps: {} },
  ionice: { options: '-c/--class= -n/--classdata= -t/--ignore', wraps: {} },
  stdbuf: { options: '-i/--input= -o/--output= -e/--error=', wraps: {} },
  caffeinate: { options: '-t= -w= -d -i -m -s -u', wraps: {} },
  'taskset chrt': { options: '-c -a -f -r -b -i -o', wraps: { skip: 1 } },

  rtk: {
    // These pass their arguments on as they are, and the command that they start is judged too.
    readonly: ['git|gh|ls', 'proxy *'],
    readonlyIf: ({ command: { args } }) => !args[1]?.includes(' '),
    follow: rtk,
    runsTasks: true,
  },
  nohup: { wraps: RUNNER },
  watch: { options: '-n/--interval= -d -t -x', wraps: { ...RUNNER, joins: true } },
  hyperfine: {
    options: '-w/--warmup= -r/--runs= -n/--command-name= -p/--prepare= --cleanup=',
    wraps: { ...RUNNER, code: '-p --cleanup', joins: true },
  },
  flock: { options: '-w/--timeout= -E= -c/--command= -n -x -s', wraps: { ...RUNNER, code: '-c', skip: 1 } },
  script: { options: '-t= -T= -c/--command= -q -e -f -a', wraps: { ...RUNNER, code: '-c', skip: 1 } },
  'strace ltrace': { options: '-e= -p= -s= -u= -E= -P= -o= -f -c -t', wraps: { ...RUNNER, writes: '-o' } },
  bundle: { installs: RUBY_INSTALLS, wraps: { ...RUNNER, verbs: 'exec' } },
  'rbenv pyenv asdf': { wraps: { ...RUNNER, verbs: 'exec' } },
  dotenv: { options: '-e= -c= -v= -f=', wraps: RUNNER },
  dotenvx: { options: '-e/--env= -f/--env-file=', wraps: { ...RUNNER, verbs: 'run' } },
  'direnv aws-vault mise': { wraps: { ...RUNNER, verbs: 'exec x', skip: 1 } },
  'nix-shell': { options: '--run= --command=', wraps: { ...RUNNER, code: '--run --command', skip: Infinity } },
  tmux: {
    options: '-s= -t= -n= -c= -L= -S= -x= -y= -d -h -v -l',
    wraps: { ...RUNNER, verbs: 'new new-session new-window split-window run-shell send-keys send', joins: true },
  },

  'sudo doas pkexec run0 gsudo': {
    options: `-u/--user= -g/--group= -h/--host= -p/--prompt= -C= -r= -t= -T= -U= -D/--chdir= -e/--edit -l/--list
      -v/--validate -k -E/--preserve-env -H -i/--login -s/--shell -S/--stdin -n/--non-interactive -b -A`,
    follow: sudo,
  },
  runuser: { options: '-u= -g= -c/--command=', wraps: { ...INDIRECT, code: '-c' } },
  'su sg': {
    options: '-s/--shell= -g= -u= -c/--command= -l',
    wraps: { ...INDIRECT, code: '-c', skip: 2, shell: true },
  },
  chroot: { runsOn: 'another root', wraps: { ...INDIRECT, skip: 1, shell: true } },
  'gosu su-exec': { wraps: { ...INDIRECT, skip: 1, shell: true } },
  nsenter: { runsOn: 'another root', options: '-t/--target= -a -m -u -i -n -p', wraps: INDIRECT },
  unshare: { options: '-m -u -i -n -p -U -r -f', wraps: INDIRECT },
  'systemd-run': { options: '-u/--unit= -p/--property= --user --scope -t', wraps: INDIRECT },
  wsl: { runsOn: 'another root', options: '-d/--distribution= -u/--user= -e/--exec', wraps: INDIRECT },
  sshpass: { options: '-p= -f= -d= -e', wraps: INDIRECT },
  'fakeroot firejail proxychains proxychains4 torsocks': { wraps: INDIRECT },
  'vagrant limactl': { ...LITTLE_KNOWN, runsOn: 'another machine' },
  'lxc incus multipass': { runsOn: 'another machine', wraps: { ...INDIRECT, verbs: 'exec', skip: 1 } },
  'salt salt-ssh': { runsOn: 'another root', wraps: { ...INDIRECT, skip: 2, joins: true } },
  adb: { runsOn: 'another machine', options: '-s=', wraps: { ...INDIRECT, verbs: 'shell', joins: true } },
  'at batch': { options: '-q= -t=', wraps: { ...INDIRECT, idle: '-l -r -d -c -f', skip: Infinity, shell: true } },
})
