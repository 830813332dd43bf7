// Command patterns and the read-only proof, on the one reading of a command that its spec gives.
import { messageOf } from '../base/failure.ts'
import { fileNamedBy } from '../base/paths.ts'
import { regexProblem } from '../base/regex.ts'
import { didYouMean } from '../base/suggest.ts'
import { among } from '../base/table.ts'
import type { Command } from '../match/command.ts'
import { parseCommandLine } from '../match/command-line.ts'
import { type GlobScope, inSet } from '../match/path-glob.ts'
import { fitsGlob, inLowerCase, matchesAnywhere, type Subject } from '../match/pattern.ts'
import { parsePattern, programGlobs, requiredChoice } from '../match/pattern-parser.ts'
import { matchesForm, matchesLeading } from '../match/strict-pattern.ts'
import { allSpecs, familiesOf, programNamed } from './index.ts'

/** Patterns that stand alone, each for a kind of command. */
const KINDS: Record<string, (command: Command) => boolean> = {
  '<preview>': isPreview,
  '<scratch>': (command) => command.scratch === true,
  '<readonly>': (command) => Boolean(command.wrapper) || (!command.path && isReadonlyCommand(command)),
}
const PREVIEWS = ['--help|-help|--dry-run|-dry-run|--dryrun|--dryRun|--pretend|-WhatIf', '^help', '--version $']

const subjects = new WeakMap<string[], Subject>()

/** A command with its arguments sorted. They are parsed once. */
export function parsed(command: Command): Subject {
  let subject = subjects.get(command.args)
  if (subject?.command !== command) {
    const syntax = programNamed(command.program)?.spec ?? {}
    const { options, words } = parseCommandLine(command.args, syntax)
    subject = { command, options, words, subcommandFirst: syntax.subcommandFirst }
    subjects.set(command.args, subject)
  }
  return subject
}

/** What a pattern's first word can call the command's program. */
export const programNames = ({ program }: Command): string[] => programNamed(program)?.names ?? [program.toLowerCase()]

/** Whether the command fits one of a spec's patterns. */
export const fitsAny = (forms: string[] | undefined, command: Command): boolean =>
  forms?.some((form) => matchesCommand(`* ${form}`, command, { builtIn: true })) ?? false

function isPreview(command: Command): boolean {
  // Anywhere else, `-h` is as likely to name a host.
  const endsInHelp = command.args.at(-1) === '-h' && parsed(command).options.at(-1)?.at === command.args.length - 1
  const asksVersion = command.args.length === 2 && command.args[1] === '--version'
  return (
    endsInHelp ||
    asksVersion ||
    fitsAny(PREVIEWS, command) ||
    fitsAny(programNamed(command.program)?.spec.previews, command)
  )
}

/** With `leading`, as `allow` needs, the pattern's plain words must be the command's first ones. */
export function matchesCommand(text: string, command: Command, { leading = false, builtIn = false } = {}): boolean {
  if (Object.hasOwn(KINDS, text)) return !leading && Boolean(KINDS[text]?.(command))
  // Most of the packs' patterns are for another subcommand.
  const choice = builtIn ? requiredChoice(text) : undefined
  if (choice && !parsed(command).words.some((word) => choice.includes(word.text))) return false
  const names = programNames(command)
  const isNamed = (glob: string) => (glob[0] === '<' ? names.includes(glob) : fitsGlob(glob, names[0] as string))
  if (!programGlobs(text).some(isNamed)) return false
  const pattern = parsePattern(text, builtIn)
  const subject = pattern.ignoreCase ? inLowerCase(parsed(command)) : parsed(command)
  return leading ? matchesLeading(pattern, subject) : matchesAnywhere(pattern, subject)
}

/** The only programs and families that the patterns can match, each between spaces; nothing if they could match any. */
export function programIndex(patterns: string[]): string | undefined {
  const names = [...new Set(patterns.flatMap(programGlobs))]
  return names.some((name) => name.includes('*') || Object.hasOwn(KINDS, name)) ? undefined : ` ${names.join(' ')} `
}

function familyProblem(name: string): string | undefined {
  const families = [...Object.keys(KINDS), ...allSpecs().flatMap(([names, spec]) => familiesOf(names, spec))]
  return families.includes(name) ? undefined : `there is no family of programs ${name}.${didYouMean(name, families)}`
}

/** Why a pattern is not valid, if it is not. */
export function commandPatternProblem(pattern: string): string | undefined {
  const names = programGlobs(pattern)
  if (names.some((name) => !/^[^-!^"'$]/.test(name))) return 'a pattern starts with a program name'
  try {
    for (const { regex, plain } of parsePattern(pattern).terms) {
      const problem = regex && regexProblem(regex)
      if (problem) return problem
      if (plain.includes('&&') || plain.includes(';')) return 'a pattern matches one command; list several instead'
    }
  } catch (error) {
    return messageOf(error)
  }
  return names.map((name) => (name[0] === '<' ? familyProblem(name) : undefined)).find(Boolean)
}

/** An option such as `-20` is a count, or another option's value. */
function hasOnlyOptions(listed: string, { options }: Subject): boolean {
  const isListed = (name: string) => among(listed, name) || /^-(\d|-$)/.test(name)
  return options.every((option) => option.cluster || option.names.some(isListed))
}

/** Whether a command, its redirections and file operands aside, is known to change nothing and print no secret. */
export function isReadonlyCommand(command: Command): boolean {
  const { program, args } = command
  const spec = programNamed(program)?.spec
  if (!spec || among(spec.aliases ?? '', program)) return false
  if (args.length === 1 && among('--version --help', args[0] as string))
    return spec.describesItself ?? spec.readonly !== undefined
  if (!spec.readonly || command.mayChange) return false

  const subject = parsed(command)
  const undivided = args.includes('--') ? parsed({ ...command, args: args.filter((arg) => arg !== '--') }) : subject
  const fits = (form: string) => matchesForm(parsePattern(`* ${form}`, true), subject, undivided)
  // After an unknown option, `--` may be its value.
  const mayNotDivide = subject.options.some(({ next }) => next === '--')
  return (
    (spec.readonlyOptions === undefined || hasOnlyOptions(spec.readonlyOptions, mayNotDivide ? undivided : subject)) &&
    (spec.readonly === true || spec.readonly.some(fits)) &&
    (spec.readonlyOnly === undefined || fits(spec.readonlyOnly)) &&
    (spec.readonlyIf?.(subject) ?? true)
  )
}

/** A program that we know little of may read any file that it names. */
function namesSecret(command: Command, place: GlobScope): boolean {
  const { program, args, cwd } = command
  const spec = programNamed(program)?.spec
  if (spec?.hasNoOtherReads || spec?.ignoresArguments) return false
  const unopened = spec?.neverOpens?.(parsed(command)) ?? []
  return args.some((arg, at) => !unopened.includes(at) && inSet('secrets', fileNamedBy(arg, cwd), place))
}

/** Whether a command is read-only, is surely the program that it names, and names no secret file. */
export const isHarmlessCommand = (command: Command, place: GlobScope): boolean =>
  !command.indirect &&
  !command.path &&
  (Boolean(command.wrapper) || (isReadonlyCommand(command) && !namesSecret(command, place)))
