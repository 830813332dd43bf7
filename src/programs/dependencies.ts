// The packages that a call brings into a project, by a command or by editing a manifest.
import { readIfPresent } from '../base/files.ts'
import { among, table } from '../base/table.ts'
import type { Effects } from '../calls/effects.ts'
import type { Command } from '../match/command.ts'
import { operandsIn, parseCommandLine, valuesIn } from '../match/command-line.ts'
import { dependenciesIn, isManifest, packageName } from './manifests.ts'
import { matchesCommand } from './matching.ts'

interface Manager {
  /** The words before the packages' names. */
  adds: RegExp
  /** Its options that take a value. */
  options?: string
  /** The files that list what the project has already. */
  manifests?: string
}

const NODE = `-F/--filter= -C/--prefix/--dir/--cwd= --registry= --tag= --omit= --include= --only= --loglevel= --reporter=
  --cache= --store-dir= --cache-folder= --modules-folder= --network-timeout= --mutex= --mode= --cpu= --os= --before=`
const PYTHON = `-r/--requirement/--requirements= -c/--constraint= -i/--index-url= --extra-index-url= --index= -f/--find-links=
  -t/--target= --prefix= --root= -p/--python= -G/--group= --extra= --optional= --package= --project= -C/--directory=
  --cache-dir= --trusted-host= --timeout= --retries= --proxy= --no-binary= --only-binary= --upgrade-strategy= --source=
  -e/--editable= --progress-bar= --root-user-action= --platform= --python-version= --config-settings=`

const managers = table<Manager>(() => ({
  npm: {
    adds: /^(?:i|in|install|add) |^pkg set (?=\w*ependencies\.)/,
    options: `${NODE} -w/--workspace=`,
    manifests: 'package.json',
  },
  'pnpm bun deno': { adds: /^(?:i|install|a|add) /, options: NODE, manifests: 'package.json' },
  yarn: { adds: /^(?:workspace \S+ |global )?add /, options: NODE, manifests: 'package.json' },
  'pip pipx pipenv': { adds: /^install /, options: PYTHON, manifests: 'pyproject.toml requirements.txt Pipfile' },
  uv: { adds: /^(?:add|pip install|tool install) /, options: PYTHON, manifests: 'pyproject.toml requirements.txt' },
  'poetry pdm rye pixi': { adds: /^add /, options: PYTHON, manifests: 'pyproject.toml pixi.toml' },
  'conda mamba micromamba': { adds: /^install /, options: '-n/--name= -c/--channel= -p/--prefix= -f/--file=' },
  cargo: {
    adds: /^(?:\+\S+ )?(?:add|install) /,
    options: '-F/--features= -p/--package= --path= --rename= --version= --root= --manifest-path= --target=',
    manifests: 'Cargo.toml',
  },
  go: { adds: /^(?:get |install (?=\S+@))/, options: '-C= -tags=', manifests: 'go.mod' },
  'gem bundle': {
    adds: /^(?:install|add) /,
    options: '-v/--version= -g/--group= -j/--jobs= --path= --without= --with= --retry= --gemfile=',
    manifests: 'Gemfile',
  },
  composer: { adds: /^(?:global )?(?:require|req|r) /, options: '-d/--working-dir=', manifests: 'composer.json' },
  dotnet: { adds: /^(?:add (?:\S+ )?package|package add) /, options: '-v/--version= -s/--source= -f/--framework=' },
  'dart flutter': { adds: /^pub add / },
}))

/** A path or an archive on this machine. */
const isNoPackage = (word: string): boolean =>
  /^[.~/]|\.(?:whl|tgz|gz)$|(?:^|@)(?:workspace|file|link):|@none$/.test(word) && !word.includes('://')

const withoutVersion = (word: string): string =>
  word.includes('://') ? word : word.replace(/^\w*ependencies\.|(?<=.)[@<>=~![:].*/g, '')

function installedBy(command: Command): string[] {
  const manager = managers(command.program.replace(/^pip[\d.]+$/, 'pip'))
  if (!manager || ['<preview>', 'pnpm --workspace'].some((pattern) => matchesCommand(pattern, command))) return []
  const line = parseCommandLine(command.args, manager)
  const fetched = valuesIn(line, '-e').filter((source) => source.includes('://'))
  const words = [...operandsIn(line).map(({ text }) => text), ...fetched]
  const verb = manager.adds.exec(words.join(' '))?.[0]
  if (!verb) return []
  const paths = manager.manifests?.split(' ').map((name) => `${command.cwd}/${name}`) ?? []
  const present = paths.flatMap((path) => dependenciesIn(path, readIfPresent(path) ?? ''))
  return words
    .slice(verb.split(' ').length - 1)
    .filter((word) => !isNoPackage(word))
    .map(withoutVersion)
    .filter((name) => !among('pip setuptools wheel all', name) && !present.includes(packageName(name)))
}

function listedBy({ writes, lines }: Effects): string[] {
  const manifests = writes.some(isManifest) ? (lines?.() ?? []).filter(({ path }) => isManifest(path)) : []
  return manifests.flatMap(({ path, before, after }) => {
    const present = new Set(dependenciesIn(path, before))
    return dependenciesIn(path, after).filter((name) => !present.has(name))
  })
}

/** Installing what a manifest or a lock file lists adds none, and nor does changing a version. */
export const newDependencies = (effects: Effects): string[] => [
  ...new Set([...effects.commands.flatMap(installedBy), ...listedBy(effects)]),
]
