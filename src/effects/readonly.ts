import { type CommandLine, commandLine, fitsGlob, type Option } from './command-line.ts'
import type { Command } from './effects.ts'
import { SCRIPT_CHECKS } from './readonly-scripts.ts'
import { ALWAYS_READONLY, CHANGING_VERBS, READONLY_FORMS, SELF_DESCRIBING } from './readonly-table.ts'
import { among } from './table.ts'

const isOneOf = (globs: string[], { names, value }: Option): boolean =>
  names.some((name) => globs.some((glob) => fitsGlob(glob, glob.includes('=') ? `${name}=${value}` : name)))

/** Many programs take any start of a long option for the whole. */
const mayBeOneOf = (globs: string[], option: Option): boolean =>
  isOneOf(globs, option) ||
  option.names.some((name) => name.length > 2 && name[1] === '-' && globs.some((glob) => glob.startsWith(name)))

function isForbidden(term: string, { options, words }: CommandLine): boolean {
  const globs = term.slice(1).split('|')
  if (term[1] === '-') return options.some((option) => mayBeOneOf(globs, option))
  return words.some(({ text }) => globs.some((glob) => fitsGlob(glob, text)))
}

function fitsForm(terms: string[], line: CommandLine, undivided: CommandLine): boolean {
  const operands = line.words.filter((word) => word.role !== 'value')
  const required: string[] = []
  let next = 0
  return terms.every((term, index) => {
    if (term[0] === '!') return !isForbidden(term, undivided)
    if (term[0] === '[') {
      const allowed = [...term.slice(1, -1).split('|'), ...required]
      return line.options.every((option) => option.cluster || isOneOf(allowed, option))
    }
    if (term === '$') return next >= operands.length
    const globs = term.split('|')
    if (term[0] === '-') {
      required.push(...globs)
      return line.options.some((option) => isOneOf(globs, option) && option.value !== 'false')
    }
    if (term === '**') {
      const verbs = (terms[index + 1] as string).split('|')
      const isGroup = (text: string) => !verbs.includes(text) && !among(CHANGING_VERBS, text.split('-')[0] as string)
      while (operands[next]?.role === 'operand' && isGroup(operands[next]?.text as string)) next++
      return true
    }
    // An unknown option may have taken this word as its value, leaving a later word as the real subcommand.
    const word = operands[next++]
    if (word?.role === 'unsure' && term !== '*') return false
    if (word?.role === 'unsure' && /^[a-z]/.test(terms[index + 1] ?? '')) return false
    return word !== undefined && globs.some((glob) => fitsGlob(glob, word.text))
  })
}

/** Git's own options come before its subcommand. `-c` can make any subcommand run a program. */
function withoutGitOptions(args: string[]): string[] | undefined {
  let at = 0
  while (['-C', '-P', '--no-pager', '--no-optional-locks'].includes(args[at] as string)) at += args[at] === '-C' ? 2 : 1
  return args[at]?.startsWith('-') ? undefined : args.slice(at)
}

/** Whether a command, its redirections and file operands aside, is known to change nothing and print no secret. */
export function isReadonlyCommand(command: Command): boolean {
  const { program } = command
  if (among(ALWAYS_READONLY, program)) return true
  const entry = Object.hasOwn(READONLY_FORMS, program) ? READONLY_FORMS[program] : undefined
  if (command.args.length === 1 && (command.args[0] === '--version' || command.args[0] === '--help')) {
    return entry !== undefined || among(SELF_DESCRIBING, program)
  }
  const args = program === 'git' ? withoutGitOptions(command.args) : command.args
  if (!args) return false
  const line = commandLine(args.length === command.args.length ? command : { ...command, args })
  const scriptIsPlain = Object.hasOwn(SCRIPT_CHECKS, program) ? SCRIPT_CHECKS[program]?.(line) : undefined
  if (entry === undefined || scriptIsPlain === false) return scriptIsPlain === true

  // A `--` may be some option's value, so forbidden options are looked for past it too.
  const undivided = args.includes('--') ? commandLine({ ...command, args: args.filter((arg) => arg !== '--') }) : line
  const [forms = '', always = ''] = entry.split('; ')
  const fits = (form: string) => fitsForm(form.split(' ').filter(Boolean), line, undivided)
  return forms.split(', ').some(fits) && fits(always)
}
