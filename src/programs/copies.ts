import { absolute, baseName, hasDrive } from '../base/paths.ts'
import { among } from '../base/table.ts'
import { isWild, matchesName } from '../base/wildcard.ts'
import type { ChangeDetails } from '../losses/change.ts'
import { inSet } from '../match/path-glob.ts'
import type { Call, Shell, Spec } from './spec.ts'
import { anyIn, known, originMask, textsOf, unknown, type Value, withText } from './value.ts'

/** How one call copies. */
interface Copying {
  recursive?: boolean
  moves?: boolean
  links?: 'hard' | 'symbolic'
  /** A source or the target may be on another machine. */
  networked?: boolean
  /** `folder/` stands for what is in it. */
  slashMeansContents?: boolean
  /** What the source lacks is deleted from the target. */
  mirrors?: boolean
  /** Globs for the names that are left out. */
  exclude?: string[]
  /** What is at the target stays, or is set aside. */
  spares?: boolean
  /** The target is on another machine. */
  sends?: boolean
  /** The call does not name each source. */
  bulk?: boolean
}

/** Whether a word names a file on another machine, as `host:path` does. */
export const isRemote = ({ text }: Value): boolean => /^[^/]+:/.test(text) && !hasDrive(text)

/** A path on another machine, judged as if it were on this one. */
const remotePath = (word: Value, { place }: Shell): Value =>
  withText(word, absolute(word.text.slice(word.text.indexOf(':') + 1).replace(/^~\/?/, '') || '.', place.home))

const isContents = ({ text }: Value, how: Copying): boolean =>
  text.endsWith('/.') || (how.slashMeansContents === true && text.endsWith('/'))

function readSource(source: Value, call: Call, shell: Shell, how: Copying): Value | undefined {
  if (how.networked && isRemote(source)) {
    shell.contact(source)
    return unknown(originMask('download'))
  }
  if (how.links === 'symbolic') return undefined
  // What a filter file leaves out is not known, and it is usually there to keep secrets back.
  const exclude = call.has('--exclude-from --files-from --filter') ? ['*'] : how.exclude
  return shell.read(source, { whole: how.recursive ? 'copy' : undefined, exclude })
}

/** Whether a secret file keeps its name, and stays in the project, where that name still guards it. */
function staysSecret(source: Value, destination: Value, { cwd, place }: Shell): boolean {
  const paths = [source, destination].map(({ text }) => absolute(text, cwd))
  const isGuarded = (path: string) => inSet('secrets', path, place) && inSet('project', path, place)
  return !destination.unknown && baseName(source.text) === baseName(destination.text) && paths.every(isGuarded)
}

/** What a copy does to the files that are at its destination. */
function changeAt(destination: Value, source: string, recursive: boolean | undefined, how: Copying): ChangeDetails {
  if (how.sends || how.spares) return { kind: 'prune' }
  // A glob here comes from a loop, which usually moves each file's new version into its place.
  const kind = destination.glob && isWild(destination.text) ? 'rewrite' : 'overwrite'
  return { kind, source, recursive, bulk: how.bulk, except: how.exclude }
}

function place(source: Value, destination: Value, content: Value | undefined, shell: Shell, how: Copying): void {
  const from = absolute(source.text, shell.cwd)
  const recursive = how.recursive && shell.disk.isFolder(from)
  const path = absolute(destination.text, shell.cwd)
  shell.write(destination, content, recursive ? 'recursive' : undefined, changeAt(destination, from, recursive, how))
  if (how.moves && !how.sends) shell.note({ kind: 'move', path, source: from, uncertain: destination.unknown })
  const linkedTo = how.links === 'symbolic' ? source.text : how.links && from
  shell.copied(from, path, linkedTo)
}

const inside = (folder: Value, source: Value): Value => ({
  ...withText(folder, `${folder.text}/${baseName(source.text.replace(/^[^/]+:|\/$/g, ''))}`),
  glob: false,
})

/** Each entry keeps its name in the target. If they cannot be listed, any name there may be written. */
function placeContents(source: Value, target: Value, shell: Shell, how: Copying): void {
  const isListable = !source.unknown && !isRemote(source)
  const entries = ['*', '.*'].map((glob) => isListable && shell.matching(withText(source, `${source.text}/${glob}`)))
  const isCopied = ({ text }: Value) => !how.exclude?.some((glob) => matchesName(glob, baseName(text)))
  const found = entries.flatMap((each) => each || []).filter(isCopied)
  if (!entries.every(Boolean)) shell.write(anyIn(target))
  // The source may only be filled by an earlier command of the call.
  else shell.write(target, undefined, found.length > 0 ? undefined : 'recursive')
  for (const entry of found) place(entry, inside(target, entry), undefined, shell, { ...how, bulk: true })
}

function spelledOut(source: Value, shell: Shell): Value[] {
  const found = source.glob ? shell.matching(source) : undefined
  return found?.length ? found : [source]
}

function copy(call: Call, shell: Shell, given: Copying): Value {
  const sources = [...call.operands]
  const [folder] = call.values('--target-directory')
  const last = folder ?? (given.links && sources.length === 1 ? known('.') : sources.pop())
  if (!last) return unknown()
  const sends = given.networked && isRemote(last)
  const spares =
    call.has('-n --no-clobber -b --backup --ignore-existing') || (given.links !== undefined && !call.has('-f --force'))
  const how = { ...given, sends, spares, bulk: sources.some(({ glob, text }) => glob && isWild(text)) }
  const target = sends ? remotePath(last, shell) : last
  const isIntoFolder =
    !call.has('--no-target-directory') &&
    (folder || sources.length > 1 || last.text.endsWith('/') || shell.disk.isFolder(absolute(target.text, shell.cwd)))
  if (sends) shell.contact(last)
  // Moving to the null device, as people imagine it, is a way to destroy.
  const moved = target.text !== '/dev/null'
  if (how.moves) for (const source of sources) shell.remove(source, { recursive: true, moved })

  for (const source of sources.flatMap((each) => spelledOut(each, shell))) {
    const destination = isIntoFolder && !isContents(source, how) ? inside(target, source) : target
    const isMovedUnseen = how.moves && !sends && staysSecret(source, destination, shell)
    const content = isMovedUnseen ? shell.read(source, { measured: true }) : readSource(source, call, shell, how)
    if (sends && content) shell.send(content)
    if (isContents(source, how)) placeContents(source, target, shell, how)
    else place(source, destination, content, shell, how)
    const change: ChangeDetails = sends
      ? { kind: 'prune' }
      : { source: absolute(source.text, shell.cwd), except: how.exclude }
    if (how.mirrors) shell.remove(destination, { recursive: true, change })
  }
  return known('')
}

function rsync(call: Call, shell: Shell): Value {
  for (const code of call.values('-e --rsync-path')) shell.inner({ implied: true }).run(code)
  if (call.has('-n')) return unknown()
  const moves = call.has('--remove-source-files')
  const mirrors = call.options.some(({ names: [name = ''] }) => name === '--del' || name.startsWith('--delete'))
  const exclude = textsOf(call.values('--exclude'))
  const recursive = moves || call.has('-r -a')
  return copy(call, shell, { networked: true, slashMeansContents: true, moves, mirrors, recursive, exclude })
}

/** With `/MIR` or `/PURGE` it deletes what the source lacks. */
function robocopy({ operands: [source, target, ...rest] }: Call, shell: Shell): Value | undefined {
  const has = (switches: string) => rest.some(({ text }) => among(switches, text.toLowerCase()))
  if (!source || !target || !has('/mir /purge') || has('/l')) return undefined
  shell.remove(target, { recursive: true, change: { source: absolute(source.text, shell.cwd) } })
  return unknown()
}

function cp(call: Call, shell: Shell): Value {
  if (call.has('-s')) return copy(call, shell, { links: 'symbolic', recursive: true })
  const recursive = call.has('-r -a')
  const isBsd = process.platform === 'darwin' && call.program === 'cp'
  return copy(call, shell, { links: call.has('-l') ? 'hard' : undefined, recursive, slashMeansContents: isBsd })
}

function install(call: Call, shell: Shell): Value {
  if (!call.has('-d')) return copy(call, shell, {})
  for (const folder of call.operands) shell.write(folder)
  return known('')
}

const TARGET = '-t/--target-directory= -T/--no-target-directory -S/--suffix='

export const copies = (): Record<string, Spec> => ({
  'cp gcp ditto': { options: `${TARGET} -r/-R/--recursive -a/--archive -l/--link -s/--symbolic-link`, follow: cp },
  mv: { options: TARGET, follow: (call, shell) => copy(call, shell, { moves: true, recursive: true }) },
  'ln link': {
    options: `${TARGET} -s/--symbolic`,
    follow: (call, shell) =>
      copy(call, shell, call.has('-s') ? { links: 'symbolic', recursive: true } : { links: 'hard' }),
  },
  install: { options: `${TARGET} -m/--mode= -o/--owner= -g/--group=`, follow: install },
  robocopy: { follow: robocopy },
  scp: {
    options: '-i= -P= -o= -F= -J= -l= -c=',
    follow: (call, shell) => copy(call, shell, { networked: true, recursive: call.has('-r') }),
  },
  rsync: {
    options: `-e/--rsh= --exclude= --include= -f/--filter= --exclude-from= --files-from= --port= --chmod= --rsync-path=
      -n/--dry-run -r/--recursive -a/--archive`,
    follow: rsync,
  },
})
