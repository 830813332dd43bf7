// What becomes of the secrets that a call reads: they are loaded for a program, backed up, or shown.

import { among } from '../base/table.ts'
import type { Command } from '../match/command.ts'
import { inSet } from '../match/path-glob.ts'
import { programNamed } from '../programs/index.ts'
import type { Call } from '../programs/spec.ts'
import { originMask, type Value } from '../programs/value.ts'
import { readSetting } from '../secrets/credentials.ts'
import { holdsSecret } from '../secrets/excerpt.ts'
import type { SecretRead } from './excerpts.ts'
import type { Scope } from './scope.ts'

/** The fields of a call's `Effects` that say what it does with secrets. */
type Exposure = Partial<Record<'revealed' | 'concealed' | 'secretWrites', string[]>>

/** Whether a command only takes part in loading a file, and so is not the program that it is loaded for. */
function isLoader({ program, via }: Command): boolean {
  const name = via?.[0] ?? program
  const spec = programNamed(name)?.spec
  return among('source . export set eval', name) || Boolean(spec?.passesText ?? spec?.files?.passes)
}

/** Whether a command has a shell print each line with its variables filled in. */
const startsTrace = ({ program, args }: Command): boolean =>
  (program === 'set' || programNamed(program)?.spec.language === 'sh') &&
  args.some((arg) => /^-[a-z]*[xv][a-z]*$|^(?:xtrace|verbose)$/.test(arg))

const carriesSecret = ({ from }: Value): boolean => Boolean(from & originMask('secret-text'))

/** Whether the file may hold settings. A key file does not, so loading it is no excuse for reading it. */
const isSettings = ({ lines, isUnseenEnv, set }: SecretRead): boolean =>
  Boolean(lines || isUnseenEnv || set !== 'secrets')

function load({ secrets: { loaded } }: Scope, reading: SecretRead): void {
  reading.isUsed = true
  for (const { source } of reading.lines ?? []) {
    const name = source.trimStart()[0] === '#' ? undefined : readSetting(source)?.name
    const line = source.replace(/^\s*export /, '')
    if (name) loaded.set(name, { line, isSecret: () => reading.secretsOn(source).length > 0 })
  }
}

const settingsReadBy = ({ secrets: { readings } }: Scope, command: Command | undefined): SecretRead[] =>
  readings.filter((reading) => reading.command === command && isSettings(reading))

const latestSettings = (scope: Scope): SecretRead[] => settingsReadBy(scope, scope.secrets.readings.at(-1)?.command)

/** Notes the settings that a command takes into variables. Their values are never kept as text. */
function noteLoading(scope: Scope, { program, args, command }: Call): void {
  const isGiven = args.some((arg) => carriesSecret(arg.content ?? arg) && !/^\w+=/.test(arg.text))
  const sourced = among('source .', program) ? settingsReadBy(scope, command) : []
  const given = isGiven ? latestSettings(scope) : sourced
  // What `eval` is given is followed a second time, as its code.
  const isRepeat = ({ path }: SecretRead) => program === 'eval' && given.some((reading) => reading.path === path)
  for (const reading of [...scope.secrets.readings.filter(isRepeat), ...given]) load(scope, reading)
}

/** The settings of which one line was just looked up. */
function lookedUp(scope: Scope): SecretRead[] {
  const readings = latestSettings(scope)
  return readings.every(({ isPicked, lines = [] }) => isPicked && lines.length <= 1) ? readings : []
}

/** A setting that is looked up and handed to a command is as hidden as a variable. If it is printed, the output says so. */
function noteHandedOver(scope: Scope, { args }: Call, stdin: Value): void {
  const logsIn = args.some(({ text }) => among('--with-token --password-stdin', text))
  if (!args.some(carriesSecret) && !(logsIn && carriesSecret(stdin))) return
  for (const reading of lookedUp(scope)) reading.isUsed = reading.set === 'secrets'
}

/** Notes what a command does with the settings that were read for it. */
export function noteUse(scope: Scope, call: Call): void {
  if (scope.secrets.readings.length === 0) return
  if (among('source . export eval', call.program) || programNamed(call.program)?.spec.loadsSettings?.(call))
    noteLoading(scope, call)
  else noteHandedOver(scope, call, scope.stdin)
}

/** A variable that is given one line of a settings file holds a secret like any other. */
export function asVariable(scope: Scope, value: Value): Value {
  const readings = carriesSecret(value) ? lookedUp(scope) : []
  if (readings.length === 0) return value
  for (const reading of readings) reading.isUsed = true
  return { ...value, from: (value.from & ~originMask('secret-text', 'secret-file')) | originMask('secret-value') }
}

/** Whether a copy is a secret file too by its name, or is named as a backup of the original. */
function isBackup(copy: string, { path, lines }: SecretRead, { place }: Scope): boolean {
  const isNamedSo = copy.startsWith(path) && /bak|backup|orig|old|save|tmp|~|\d/.test(copy.slice(path.length))
  return lines !== undefined && (isNamedSo || inSet('secrets', copy, place))
}

/** Marks what is only backed up, and gives the other files in which a secret from a file is put. */
function noteCopies(scope: Scope): string[] {
  const copies: string[] = []
  for (const [copy, content] of scope.files.contents) {
    if (!carriesSecret(content)) continue
    const readings: SecretRead[] = content.excerpts ?? []
    if (readings.length > 0 && readings.every((reading) => isBackup(copy, reading, scope)))
      for (const reading of readings) reading.isUsed = true
    else copies.push(copy)
  }
  return copies
}

/** The readings whose secrets reach the agent, a file or a program that could do anything with them. */
function revealedReadings(scope: Scope, isCopied: boolean): SecretRead[] {
  const { findings } = scope
  const { commands } = findings
  const { readings } = scope.secrets
  const isTraced = commands.some(startsTrace)
  const isPrinted = Boolean(findings.prints & originMask('secret-text'))
  // If `source` is all that a call does, the values stay for later calls. Those cannot check a file that we cannot open.
  const startsNothing = commands.length > 0 && commands.every(isLoader)
  const isShown = (reading: SecretRead) => {
    if (reading.isUsed) return isTraced || (startsNothing && !reading.lines && reading.set === 'secrets')
    return (reading.set === 'secrets' && !reading.isUnnamed) || (isPrinted && reading.lines !== undefined)
  }
  const shown = readings.filter((reading) => isShown(reading) && holdsSecret(reading))
  if (shown.length > 0 || !(isPrinted || isCopied)) return shown
  // A secret took a way that was not followed, so it may be from any of the files.
  return readings.filter(({ set, isUnnamed }) => set === 'secrets' && !isUnnamed)
}

/** The files in which the call puts a secret, other than those that are meant for it. */
function secretWrites({ files: { contents }, place }: Scope, copies: string[]): string[] {
  const filled = [...contents].filter(([, { from }]) => from & originMask('secret-value', 'environment'))
  return [...copies, ...filled.map(([path]) => path)].filter((path) => !inSet('secrets', path, place))
}

/** A file that could only be judged by the names searched for may pass in silence, but is never approved. */
function barsApproval(reading: SecretRead): boolean {
  if (reading.isUnsearched) return reading.set !== undefined && !reading.isSkipped?.()
  if (reading.isUnnamed && reading.set === 'secrets' && reading.lines?.length) return !reading.isSkipped?.()
  return reading.isUnseenEnv === true || holdsSecret(reading)
}

/** Settles which reads show a secret, once the whole call is followed. */
function settleReadings(scope: Scope, isCopied: boolean): Exposure {
  const { findings } = scope
  const { readings } = scope.secrets
  const revealed = new Set(readings.length > 0 ? revealedReadings(scope, isCopied).map(({ path }) => path) : [])
  const isPrinted = findings.prints & originMask('secret-text')
  findings.prints = (findings.prints & ~originMask('secret-file')) | (isPrinted ? originMask('secret-file') : 0)
  for (const key of ['executes', 'sends', 'prints'] as const) findings[key] &= ~originMask('secret-text')
  if (readings.length === 0) return {}

  findings.readsSecret ||= readings.some(barsApproval)
  for (const path of revealed) {
    findings.reads.add(path)
    findings.measured.delete(path)
  }
  const named = readings.filter(({ set, isUnnamed, path }) => set === 'secrets' && !isUnnamed && !revealed.has(path))
  const concealed = [...new Set(named.map(({ path }) => path))]
  return { ...(revealed.size > 0 && { revealed: [...revealed] }), ...(concealed.length > 0 && { concealed }) }
}

/** What the call does with secrets. It also drops the origin `secret-text`, which rules never see. */
export function exposureOf(scope: Scope): Exposure {
  const copies = noteCopies(scope)
  const filled = secretWrites(scope, copies)
  return { ...settleReadings(scope, copies.length > 0), ...(filled.length > 0 && { secretWrites: filled }) }
}
