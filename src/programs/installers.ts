// How package managers add packages, where several do so alike.

import { among } from '../base/table.ts'
import { operandsIn } from '../match/command-line.ts'
import type { Subject } from '../match/pattern.ts'
import type { Installer } from './spec.ts'

const NODE_INSTALL = `-F/--filter= -C/--prefix/--dir/--cwd= --registry= --tag= --omit= --include= --only= --loglevel= --reporter=
  --cache= --store-dir= --cache-folder= --modules-folder= --network-timeout= --mutex= --mode= --cpu= --os= --before=`
const PYTHON_INSTALL = `-r/--requirement/--requirements= -c/--constraint= -i/--index-url= --extra-index-url= --index= -f/--find-links=
  -t/--target= --prefix= --root= -p/--python= -G/--group= --extra= --optional= --package= --project= -C/--directory=
  --cache-dir= --trusted-host= --timeout= --retries= --proxy= --no-binary= --only-binary= --upgrade-strategy= --source=
  -e/--editable= --progress-bar= --root-user-action= --platform= --python-version= --config-settings=
  -n/--name= --channel= --file= --with= --without= --only= -E/--extras=`

export const NPM_INSTALLS: Installer = {
  adds: /^(?:i|in|install|add) |^pkg set (?=\w*ependencies\.)/,
  options: `${NODE_INSTALL} -w/--workspace=`,
  manifests: 'package.json',
}

export const NODE_INSTALLS: Installer = {
  adds: /^(?:workspace \S+ |global )?(?:i|install|a|add) /,
  options: NODE_INSTALL,
  manifests: 'package.json',
}

export const PYTHON_INSTALLS: Installer = {
  adds: /^(?:add|(?:pip |tool )?install) /,
  options: PYTHON_INSTALL,
  manifests: 'pyproject.toml requirements.txt Pipfile pixi.toml',
}

export const RUBY_INSTALLS: Installer = {
  adds: /^(?:install|add) /,
  options: '-v/--version= -g/--group= -j/--jobs= --path= --without= --with= --retry= --gemfile=',
  manifests: 'Gemfile',
}

/** The addresses among a package manager's arguments, unless those are meant for a program that it runs. */
export function registriesIn(line: Subject): string[] {
  if (among('run exec x dlx test config', operandsIn(line)[0]?.text ?? '')) return []
  return line.command.args.flatMap((arg) => /\b(?:https?|ssh):\/\/\S+/.exec(arg)?.[0] ?? [])
}
