// The file commands of PowerShell and cmd. Each is restated as the POSIX command that does the same.

import { baseName } from '../base/paths.ts'
import { among, table } from '../base/table.ts'
import { isWild } from '../base/wildcard.ts'
import type { Command } from '../match/command.ts'
import type { Shell } from './spec.ts'
import { fromAll, known, originMask, textsOf, unknown, type Value, withText, wordsOf } from './value.ts'

/** A cmdlet's arguments, sorted for its POSIX equivalent. */
interface Sorted {
  flags: Value[]
  operands: Value[]
  targets: Value[]
  stdin: Value
}

const equivalents = table<string>(() => ({
  'remove-item ri rm del erase rd rmdir': 'rm',
  'get-content gc cat type import-csv': 'cat',
  'set-content out-file clear-content clc tee-object': 'tee',
  'add-content ac': 'tee -a',
  'new-item ni md': 'touch',
  'copy-item cpi copy cp xcopy': 'cp',
  'move-item mi move mv rename-item ren rni': 'mv',
  'set-location sl cd push-location': 'cd',
  'get-childitem gci dir ls get-item gi': 'ls',
  'get-location gl': 'pwd',
  'resolve-path convert-path': 'realpath',
  'split-path': 'dirname',
  'write-output write-host write echo': 'echo',
  'select-string sls findstr': 'grep -i -E',
  'invoke-webrequest iwr invoke-restmethod irm start-bitstransfer': 'curl',
}))

/** The shell that a command must be meant for, if it exists only in PowerShell or cmd. */
export function windowsShellFor({ program, args }: Command): 'cmd' | 'powershell' | undefined {
  if (among('del rd', program) || (program === 'rmdir' && among('/s /S /q /Q', args[0] ?? ''))) return 'cmd'
  const isCmdlet = among('iwr irm iex invoke-expression', program) || (program.includes('-') && equivalents(program))
  return isCmdlet ? 'powershell' : undefined
}

/** Parameters that name a file, by their shortest clear spelling, and those whose value is no file. */
const PATH_PARAMETER = /^-(pa(th?)?|l(iteralpath|p)?|lit\w*|filepath|uri|source)$/
const TARGET_PARAMETER = /^-(dest\w*|newname|outfile)$/
const OTHER_PARAMETER =
  /^-(e[ra]\w*|encoding|filter|include|exclude|itemtype|type|method|headers|totalcount|tail|head|first|contenttype)$/

function sorted(equivalent: string, args: Value[], stdin: Value): Sorted {
  const found: Sorted = { flags: [], operands: [], targets: [], stdin }
  const { flags, operands, targets } = found
  const pending = [...args]
  for (let arg = pending.shift(); arg; arg = pending.shift()) {
    const name = arg.text.toLowerCase().replace(/:\$true$/, '')
    const value = () => pending.shift() as Value
    if (!/^(-[a-z]|\/[a-z](:.*)?$)/.test(name)) operands.push(arg)
    else if (equivalent.startsWith('grep') && /^(-(no|co)|\/v)/.test(name)) flags.push(known('--passthru'))
    else if (name === '/s' || '-recurse'.startsWith(name) || among('-rf -fr', name)) flags.push(known('-r'))
    else if (pending.length === 0) break
    else if (name === '-pattern') operands.unshift(value())
    else if (PATH_PARAMETER.test(name)) operands.push(value())
    else if (TARGET_PARAMETER.test(name)) targets.push(value())
    else if (among('-value -inputobject', name)) found.stdin = value()
    else if (among('-body -infile', name)) flags.push(known(name === '-body' ? '-d' : '-T'), value())
    else if (OTHER_PARAMETER.test(name)) value()
  }
  return found
}

/** A listing piped onward stands for the files in it. */
function listing(folder: string, args: Value[]): Value {
  const at = args.findIndex(({ text }) => /^-filter$/i.test(text))
  const filter = at < 0 ? undefined : args[at + 1]
  if (filter && !filter.unknown) return { ...known(`${folder}/**/${filter.text}`, originMask('input')), glob: true }
  const isNarrowed = args.some(({ text }) => /^-(fi|in)/i.test(text))
  return { ...unknown(0, `${folder}/${isNarrowed ? '**/*' : '*'}`), glob: true }
}

function runEquivalent(equivalent: string, args: Value[], shell: Shell): Value {
  if (args.some(({ text }) => /^-whatif(:\$true)?$/i.test(text))) return known('')
  let { flags, operands, targets, stdin } = sorted(equivalent, args, shell.stdin)
  const variable = among('ls cat', equivalent) ? /^env:\/?(.*)/i.exec(operands[0]?.text ?? '')?.[1] : undefined
  if (variable !== undefined)
    return /^\w+$/.test(variable) ? shell.variable(variable.toUpperCase()) : unknown(originMask('environment'))
  if (equivalent.startsWith('tee') && operands.length > 1) stdin = operands.pop() as Value
  if (equivalent === 'rm' && operands.length === 0) operands.push(stdin.text ? stdin : unknown())
  if (equivalent === 'curl' && targets.length > 0) targets.unshift(known('-o'))
  const files = operands.map((operand) => ({ ...operand, glob: true }))
  // Most parameters of a request are dropped here, so nothing may approve it.
  const inner = shell.inner({ shared: true, stdin, indirect: equivalent === 'curl' })
  const output = inner.exec([...wordsOf(equivalent.split(' ')), ...flags, ...files, ...targets])
  return equivalent === 'ls' ? listing(operands[0]?.text ?? '.', args) : output
}

/** What `del /s` makes of a wildcard: it looks for the name in every folder beneath. */
function inAllFolders(word: Value): Value {
  const name = baseName(word.text)
  if (!isWild(name)) return word
  const text = `${word.text.slice(0, -name.length) || './'}**${name === '*' ? '' : `/${name}`}`
  return { ...withText(word, text), from: word.from | originMask('input') }
}

/** Follows one of these commands. Gives nothing for any other. */
export function followCmdlet(program: string, args: Value[], shell: Shell): Value | undefined {
  const equivalent = equivalents(program)
  if (!equivalent) return undefined
  shell.list({ program, args: textsOf(args), cwd: shell.cwd, wrapper: true })
  const line = ` ${textsOf(args).join(' ')} `.toLowerCase()
  if (among('del erase', program) && line.includes(' /s ')) return runEquivalent('rm', args.map(inAllFolders), shell)
  if (program === 'split-path' && / -(?!pa)/.test(line)) return unknown(fromAll(args))
  const emptiesFile = among('new-item ni', program) && line.includes(' -fo') && !/ -(it\w*|type) d/.test(line)
  return runEquivalent(emptiesFile ? 'tee' : equivalent, args, shell)
}

/** Follows a .NET method that takes a file, such as `[IO.File]::Delete`, and gives what it reads. */
export function followMethod(name: string, [file = unknown()]: Value[], shell: Shell): Value | undefined {
  if (/::delete$/i.test(name)) runEquivalent('rm', [known('-r'), file], shell)
  if (/::(write|append)all\w+$/i.test(name)) runEquivalent('tee', [file], shell)
  return /::readall\w+$/i.test(name) ? runEquivalent('cat', [file], shell) : undefined
}
