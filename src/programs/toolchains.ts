// Compilers, package managers, build tools and test runners.

import { among } from '../base/table.ts'
import { concurrently, packageSteps, runInWorkspaces, runNamedScripts } from './package-scripts.ts'
import type { Handler, Spec, Wrapper } from './spec.ts'
import { LITTLE_KNOWN } from './spec.ts'
import { databaseTarget } from './targets/databases.ts'
import { isScratchLaravel, isScratchRails } from './targets/orms.ts'
import { JUST_OPTIONS, just, MAKE_OPTIONS, make, runSteps } from './task-runners.ts'
import { known } from './value.ts'

import { unwrap } from './wrap.ts'

const NODE_OPTIONS = `--package= -F/--filter= -c/--call= -C/--prefix/--dir/--cwd= -y/--yes --loglevel= --reporter=
  --workspace-concurrency= --registry= --omit= --include= --only= --cache= --store-dir= --network-timeout=`
const NODE_RUNNER: Wrapper = { verbs: 'exec x dlx', code: '-c', chdir: '-C', kind: 'runner' }
const PACKAGE_VERBS = `add install i remove rm uninstall update up upgrade link unlink import patch env run test list ls why
  outdated audit view info config store cache publish pack workspace workspaces npm global init create set version bin root`

/** pnpm and yarn take any word that is no script and not one of their own for a program of the project. */
const packageManager: Handler = (call, shell) => {
  const [first = '', second] = call.operands.map(({ text }) => text)
  const isProgram =
    call.program !== 'npm' && second !== undefined && !among(`${PACKAGE_VERBS} ${NODE_RUNNER.verbs}`, first)
  const steps = packageSteps(call, shell)
  if (steps.length > 0) return runSteps(steps, shell)
  return unwrap(call, shell, isProgram ? { ...NODE_RUNNER, verbs: undefined } : NODE_RUNNER)
}

const PYTHON_RUNNER: Spec = {
  options: `--with= -p/--python= --project= --package= --extra= --group= --env-file= -n/--name= --spec= --from=
    --directory/--cwd= --frozen --locked --no-sync -q/--quiet`,
  wraps: {
    verbs: 'run tool+run',
    chdir: '--directory',
    kind: 'runner',
    command: (_, { args }, start) => [
      ...(args[start]?.text.endsWith('.py') ? [known('python')] : []),
      ...args.slice(start),
    ],
  },
}

const FRAMEWORK: Spec = { ...LITTLE_KNOWN, consequential: true, runsTasks: true }

export const toolchains = (): Record<string, Spec> => ({
  npm: {
    family: 'node-packages',
    options: `${NODE_OPTIONS} -w/--workspace= -ws/--workspaces --tag=`,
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
    printsFolder: ['^root|prefix -g|--global $'],
    follow: packageManager,
    runsTasks: true,
  },
  'npx bunx pnpx uvx': {
    options: '-p/--package= --from= --with= --python= -c/--call= -y/--yes --no-install --bun',
    wraps: { code: '-c', kind: 'runner' },
  },
  go: {
    singleDash: true,
    readonly: ['version|doc|vet|help|env', 'list !*@*', 'mod graph|why|verify'],
    readonlyOptions: '-all -short -src -m -f -e -v -deps -json -test -tags -versions',
    printsFolder: ['^env ^GOPATH|GOROOT|GOMODCACHE|GOCACHE $ !-w|-u', '^list -f={{.Dir}}'],
  },
  'make gmake': {
    options: MAKE_OPTIONS,
    describesItself: true,
    follow: make,
    runsTasks: true,
  },
  // A repository's toolchain file can name the programs that run as these, even to print their version.
  cargo: { consequential: true },
  rustup: {},
  rustc: { printsFolder: ['--print=sysroot'] },
  'pip pip3': {
    readonly: ['list|show|freeze|check'],
    readonlyOptions: '-o -v --outdated --verbose --format --user --files',
  },
  uv: { ...PYTHON_RUNNER, language: 'python', readonly: ['python|tool list|dir $ only:'] },
  'poetry pipenv pdm hatch rye pipx conda mamba micromamba pixi': PYTHON_RUNNER,
  gem: { readonly: ['list|contents only:'] },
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
  'jest vitest mocha rspec composer xcrun': {},
  dotnet: { describesItself: true },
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
  cloc: { readonly: ['only:'] },
  'nm objdump readelf': { readonly: ['only:-a|-d|-g|-h|-l|-p|-s|-t|-u|-x|-C|-D|-S|-T|-W'] },
})
