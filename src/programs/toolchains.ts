// Compilers, package managers, build tools and test runners.

import { among } from '../base/table.ts'
import { NODE_INSTALLS, NPM_INSTALLS, PYTHON_INSTALLS, RUBY_INSTALLS } from './installers.ts'
import { concurrently, packageSteps, runInWorkspaces, runNamedScripts } from './package-scripts.ts'
import { type Handler, LITTLE_KNOWN, type Spec, type Wrapper } from './spec.ts'
import { databaseTarget } from './targets/databases.ts'
import { isScratchLaravel, isScratchRails } from './targets/orms.ts'
import { JUST_OPTIONS, just, MAKE_OPTIONS, make, runSteps } from './task-runners.ts'
import { known, type Value, withText } from './value.ts'
import { unwrap } from './wrap.ts'

const NODE_OPTIONS = `--package= -F/--filter= -c/--call= -C/--prefix/--dir/--cwd= -y/--yes --loglevel= --reporter=
  --workspace-concurrency= --registry= --omit= --include= --only= --cache= --store-dir= --network-timeout=`
const NODE_RUNNER: Wrapper = { verbs: 'exec x dlx', code: '-c', chdir: '-C', kind: 'runner' }
const PACKAGE_VERBS = `add install i remove rm uninstall update up upgrade link unlink import patch env run test list ls why
  outdated audit view info config store cache publish pack workspace workspaces npm global init create set version bin root`

/** `npm create NAME` runs the program `create-NAME`. */
export const runInitializer: Handler = ({ args, operands: [, name], program }, shell) => {
  const rest = args.slice(args.indexOf(name as Value) + 1).filter(({ text }) => text !== '--')
  return shell.inner({ via: program, implied: true }).exec([known(`create-${name?.text.split('@')[0]}`), ...rest])
}

/** pnpm and yarn take any word that is no script and not one of their own for a program of the project. */
const packageManager: Handler = (call, shell) => {
  const [first = '', second] = call.operands.map(({ text }) => text)
  const isProgram =
    call.program !== 'npm' && second !== undefined && !among(`${PACKAGE_VERBS} ${NODE_RUNNER.verbs}`, first)
  if (among('create init', first) && second) return runInitializer(call, shell)
  const steps = packageSteps(call, shell)
  if (steps.length > 0) return runSteps(steps, shell)
  return unwrap(call, shell, isProgram ? { ...NODE_RUNNER, verbs: undefined } : NODE_RUNNER)
}

/** With `--overwrite`, it first empties the project's folder of all but `.git`. */
const createVite: Handler = (call, shell) => {
  const [folder] = call.operands
  if (!folder || !call.has('--overwrite')) return undefined
  const entries = ['*', '.*'].flatMap((glob) => shell.matching(withText(folder, `${folder.text}/${glob}`)) ?? [])
  for (const entry of entries.filter(({ text }) => !text.endsWith('/.git')))
    shell.remove(entry, { recursive: true, change: { bulk: true } })
  return undefined
}

const PYTHON_RUNNER: Spec = {
  options: `--with= -p/--python= --project= --package= --extra= --group= --env-file= -n/--name= --spec= --from=
    --directory/--cwd= --frozen --locked --no-sync -q/--quiet`,
  installs: PYTHON_INSTALLS,
  wraps: {
    verbs: 'run tool+run',
    chdir: '--directory',
    kind: 'runner',
    command: (_, { args }, start) => [
      ...(/\.py$|^-$/.test(args[start]?.text ?? '') ? [known('python')] : []),
      ...args.slice(start),
    ],
  },
}

const FRAMEWORK: Spec = { ...LITTLE_KNOWN, consequential: true, runsTasks: true }

export const toolchains = (): Record<string, Spec> => ({
  npm: {
    family: 'node-packages',
    options: `${NODE_OPTIONS} -w/--workspace= -ws/--workspaces --tag= -f/--force -g/--global -D/--save-dev`,
    installs: NPM_INSTALLS,
    readonly: [
      'ls|list|ll|outdated|explain|why|root|prefix|search',
      'view|info|show @* !*/*/*',
      'view|info|show !*/*',
      'audit $',
      'run|run-script $',
      'pkg get',
    ],
    readonlyOptions:
      '-a -g -l -p -w --all --global --long --parseable --depth --json --omit --workspaces --audit-level',
    readonlyOnly: '!*:*',
    printsSecret: ['config get *_auth*', '^token ^create'],
    printsFolder: ['^root|prefix -g|--global $'],
    follow: packageManager,
    runsTasks: true,
  },
  // Even to print their version, these two run code that the repository names.
  'pnpm yarn': {
    aliases: 'cnpm tnpm',
    family: 'node-packages',
    options: NODE_OPTIONS,
    installs: NODE_INSTALLS,
    printsFolder: ['^root|prefix -g|--global $'],
    follow: packageManager,
    runsTasks: true,
  },
  'npx bunx pnpx uvx': {
    options: '-p/--package= --from= --with= --python= -c/--call= -y/--yes --no-install --bun',
    wraps: { code: '-c', kind: 'runner' },
  },
  'create-vite': { options: '-t/--template= --overwrite', follow: createVite },
  go: {
    singleDash: true,
    readonly: ['version|doc|vet|help|env', 'list !*@*', 'mod graph|why|verify'],
    readonlyOptions: '-all -short -src -m -f -e -v -deps -json -test -tags -versions',
    installs: { adds: /^(?:get |install (?=\S+@))/, options: '-C= -tags=', manifests: 'go.mod' },
    printsFolder: ['^env ^GOPATH|GOROOT|GOMODCACHE|GOCACHE $ !-w|-u', '^list -f={{.Dir}}'],
  },
  'make gmake': {
    options: MAKE_OPTIONS,
    describesItself: true,
    follow: make,
    runsTasks: true,
  },
  // A repository's toolchain file can name the programs that run as these, even to print their version.
  cargo: {
    installs: {
      adds: /^(?:\+\S+ )?(?:add|install) /,
      options: '-F/--features= -p/--package= --path= --rename= --version= --root= --manifest-path= --target=',
      manifests: 'Cargo.toml',
    },
    consequential: true,
  },
  rustc: { printsFolder: ['--print=sysroot'] },
  'pip pip3': {
    readonly: ['list|show|freeze|check'],
    readonlyOptions: '-o -v --outdated --verbose --format --user --files',
    installs: PYTHON_INSTALLS,
  },
  uv: { ...PYTHON_RUNNER, language: 'python', readonly: ['python|tool list|dir $ only:'] },
  'poetry pipenv pdm hatch rye pipx conda mamba micromamba pixi': PYTHON_RUNNER,
  gem: { readonly: ['list|contents only:'], installs: RUBY_INSTALLS },
  brew: {
    readonly: ['list|ls|leaves|deps|uses|desc|info|search !*/*|*.rb|*.json|*.gz', '--prefix|--cellar $'],
    readonlyOptions: '--prefix --cellar --json --cask --formula --installed --versions --tree',
    printsFolder: ['--prefix|--cellar|--repository'],
  },
  'tsc cc gcc clang cmake javac ruff black mypy eslint golangci-lint goreleaser': { describesItself: true },
  java: { singleDash: true, describesItself: true, mayWrap: [''], runsTasks: true },
  pytest: {
    options: '--basetemp=',
    follow(call, shell) {
      // It empties this folder before it starts.
      for (const folder of call.values('--basetemp')) shell.remove(folder, { recursive: true })
      return undefined
    },
  },
  'jest vitest mocha rspec rustup xcrun': {},
  composer: {
    installs: { adds: /^(?:global )?(?:require|req|r) /, options: '-d/--working-dir=', manifests: 'composer.json' },
  },
  'dart flutter': { ...LITTLE_KNOWN, installs: { adds: /^pub add / }, runsTasks: true },
  dotnet: {
    describesItself: true,
    installs: { adds: /^(?:add (?:\S+ )?package|package add) /, options: '-v/--version= -s/--source= -f/--framework=' },
  },
  'mvn mvnw gradle gradlew': { runsTasks: true },
  just: { options: JUST_OPTIONS, follow: just, mayWrap: ['-c|--command'], runsTasks: true },
  'npm-run-all npm-run-all2 run-s run-p': {
    follow: ({ operands }, shell) => runNamedScripts(operands, shell),
    runsTasks: true,
  },
  'turbo lerna': { options: '-F/--filter= --scope=', follow: runInWorkspaces, runsTasks: true },
  concurrently: {
    options: '-n/--names= -c/--prefix-colors= -p/--prefix= -s/--success=',
    follow: concurrently,
    runsTasks: true,
  },
  'mix task console symfony manage.py django-admin flask': FRAMEWORK,
  'artisan sail': { ...FRAMEWORK, target: databaseTarget(isScratchLaravel) },
  rake: { ...FRAMEWORK, target: databaseTarget(isScratchRails) },
  rails: { printsSecret: ['^credentials:show'], target: databaseTarget(isScratchRails), consequential: true },
  'ansible-vault': { printsSecret: ['^view'], consequential: true },
  'shellcheck tokei otool eza': { readonly: true },
  'nm objdump readelf': { readonly: ['only:-a|-d|-g|-h|-l|-p|-s|-t|-u|-x|-C|-D|-S|-T|-W'] },
})
