// Exemptions for one call and no other. The same words can do something else later, so they also pin what the rule found.
import { callInput, commonToolName } from '../base/event.ts'
import { nearPath } from '../base/paths.ts'
import type { Place } from '../base/world.ts'
import { LOSS_FACTS } from '../losses/change.ts'
import type { Loss } from '../losses/loss.ts'
import type { Command } from '../match/command.ts'
import { namesReadBy } from '../rules/language/references.ts'
import { type CallExemption, type ExactCall, selectsLines } from '../rules/language/rule.ts'
import { commandLine, secretsInCommands, withoutSecrets } from '../secrets/commands.ts'
import { mask } from '../secrets/mask.ts'
import { secretName } from '../secrets/names.ts'
import type { Candidate } from './candidates.ts'
import type { Context } from './context.ts'
import { scopeOf } from './scope.ts'

const MAX_PINS = 20
const MAX_PIN_CHARS = 300

/** Starts the pin that tells masked words apart. */
const MASKED_PIN = 'masked words'

/** For each built-in pack, the variables that aim its commands at another server or account. */
const TARGET_VARIABLES: Record<string, string[]> = {
  databases: ['DATABASE_URL', 'PGHOST', 'PGDATABASE', 'PGSERVICE', 'MYSQL_HOST', 'RAILS_ENV'],
  containers: ['DOCKER_HOST', 'DOCKER_CONTEXT'],
  cloud: ['AWS_PROFILE', 'CLOUDSDK_CORE_PROJECT'],
  infrastructure: ['AWS_PROFILE', 'TF_WORKSPACE'],
}

/** Something that made a rule fire. */
interface Pin {
  text: string
  /** The call's own words say it. */
  isStated?: boolean
  /** It follows from the call's words and its folder, so an entry with no `matched` list covers it. */
  isImplied?: boolean
}

const near = (path: string, { cwd, home }: Place): string => nearPath(path, cwd, home)

/** A shell command, or a tool's name and then its files or arguments. Not yet masked. */
function wordsOf({ event, rule, selection }: Candidate, place: Place): string {
  const input = callInput(event)
  if (typeof input === 'string') return input.trim()
  const paths = selection?.commands.length ? [] : (selection?.paths ?? [])
  const isAboutFiles = paths.length > 0 && !rule.perFile && !selectsLines(rule)
  const subject = isAboutFiles ? paths.map((path) => near(path, place)).join(' ') : JSON.stringify(input)
  return `${commonToolName(event)} ${subject}`
}

function commandPins({ selection, effects }: Candidate, words: string, place: Place): Pin[] {
  const { commands } = effects()
  const isTyped = ({ source, args, stdin = '', env = {} }: Command) =>
    !source && [...args, stdin.trim(), ...Object.values(env)].every((word) => words.includes(word))
  // A rule with no selectors is about all that the call's scripts do.
  const matched = selection?.commands ?? commands.filter(({ wrapper, source }) => source && !wrapper)
  return matched.map((command) => ({
    text: (command.cwd === place.cwd ? '' : `cd ${near(command.cwd, place)} && `) + commandLine(command, commands),
    isStated: isTyped(command),
    isImplied: true,
  }))
}

/** Where the matched commands are aimed, as far as their arguments do not say. */
function targetPins({ selection, group, effects }: Candidate, context: Context): Pin[] {
  return (selection?.commands ?? []).flatMap((command) => {
    const { kubeContext, args, env = {} } = command
    const named = Array.from(args.join(' ').matchAll(/\$\{?(\w+)/g), ([, name = '']) => name)
    const inherited = [...(TARGET_VARIABLES[group.source] ?? []), ...named.filter((name) => !secretName(name))].filter(
      (name) => !(name in env),
    )
    const variables = inherited.length > 0 ? (context.fact('env', effects(), command) as typeof env) : {}
    return [
      ...(kubeContext && !args.some((arg) => arg.endsWith(kubeContext)) ? [`cluster ${kubeContext}`] : []),
      ...inherited.flatMap((name) =>
        variables[name] ? `$${name} #${context.fingerprint(variables[name], true)}` : [],
      ),
    ].map((text) => ({ text }))
  })
}

/** The work that the call would lose, beyond the files and folders that it names. */
function lossPins({ effects }: Candidate, context: Context, isNamed: (path: string) => boolean | undefined): Pin[] {
  const losses = (context.facts?.losses as Loss[] | undefined) ?? context.losses(effects())
  return losses
    .filter(({ of }) => !isNamed(of))
    .flatMap(({ atRisk, commits, stashes }) => [
      ...atRisk.map((path) => near(path, context.place)),
      ...(commits + stashes > 0 ? [`commits: ${commits}, stashes: ${stashes}`] : []),
    ])
    .map((lost) => ({ text: `loses ${lost}` }))
}

/** What the rule took from the disk. */
function factPins(candidate: Candidate, words: string, context: Context): Pin[] {
  const { rule, selection } = candidate
  const { lookup } = scopeOf({ ...candidate, command: selection?.commands[0] }, {}, context, {})
  const read = namesReadBy({ ...rule, message: undefined, advice: undefined }).filter(([name]) => name === 'call')
  const reads = (...facts: string[]) => read.some(([, fact = '']) => facts.includes(fact))
  const valuesOf = (fact: string) => [lookup(['call', fact]) ?? []].flat().map(String)
  const typed = new Set(words.split(/[\s'"=:+;|&<>()]+/).map((word) => word.replace(/^\.\/|\/$/g, '')))
  const pin = (fact: string, value: string, isImplied?: boolean): Pin => {
    const name = value === context.place.cwd ? '.' : near(value, context.place)
    return { text: `${fact} ${name}`.trimStart(), isStated: typed.has(name), isImplied }
  }
  const pushes = selection?.commands.some(({ program, args }) => program === 'git' && args.includes('push'))
  const facts = [
    ...(pushes || reads('pushes') ? ['pushes'] : []),
    ...['leaks', 'dependencies'].filter((fact) => reads(fact)),
  ]
  return [
    ...(selection?.paths ?? []).map((path) => pin('', path, true)),
    ...(selection?.hosts ?? []).map((host) => pin('reaches', host, true)),
    ...facts.flatMap((fact) => valuesOf(fact).map((value) => pin(fact, value))),
    ...(reads(...LOSS_FACTS) ? lossPins(candidate, context, (path) => pin('', path).isStated) : []),
    ...read
      .filter(([, fact]) => fact === 'branch' || fact === 'env')
      .map((path) => ({ text: `${path.slice(1).join('.')} ${lookup(path)}`, isImplied: true })),
  ]
}

/** The pins as they are written down: masked, and cut to a size that suits a rule file. */
function pinsOf(candidate: Candidate, words: string, context: Context): Pin[] {
  const found = [
    ...commandPins(candidate, words, context.place),
    ...targetPins(candidate, context),
    ...factPins(candidate, words, context),
  ]
  const secrets = secretsInCommands(words, candidate.effects().commands)
  const hidden = mask(words) === words ? [] : [words]
  const pins = found.map((pin) => {
    const text = withoutSecrets(mask(pin.text), secrets)
    if (text !== pin.text && !pin.isStated) hidden.push(pin.text)
    if (text.length <= MAX_PIN_CHARS) return { ...pin, text }
    return { ...pin, text: `${text.slice(0, MAX_PIN_CHARS).toWellFormed()} #${context.fingerprint(text)}` }
  })
  const rest = pins.splice(MAX_PINS)
  if (rest.length > 0) {
    const text = `${rest.length} more #${context.fingerprint(rest.map((pin) => pin.text).join('\n'))}`
    pins.push({ text, isImplied: rest.every((pin) => pin.isImplied || pin.isStated) })
  }
  if (hidden.length === 0) return pins
  const isImplied = hidden[0] !== words
  return [...pins, { text: `${MASKED_PIN} #${context.fingerprint(hidden.join('\n'), true)}`, isImplied }]
}

/** How an exemption spells a call, and all that made one rule fire on it. */
export function exactCall(candidate: Candidate, context: Context): ExactCall {
  const words = wordsOf(candidate, context.place)
  const pins = pinsOf(candidate, words, context)
  const matched = [...new Set(pins.flatMap(({ text, isStated }) => (isStated ? [] : text)))]
  return { call: mask(words), ...((matched.length > 0 || candidate.effects().typed) && { matched }) }
}

export function isExemptCall(candidate: Candidate, context: Context): boolean {
  const { rule, group, event } = candidate
  const { place, mainFolder } = context
  const entries = group.exactCalls?.filter(({ id }) => id === rule.id)
  if (!entries?.length || !event.tool_name || rule.then === 'allow') return false
  const words = wordsOf(candidate, place)
  const masked = mask(words)
  let pins: Pin[] | undefined

  function covers({ call, matched, in: folder = place.cwd }: CallExemption): boolean {
    // An entry that a person wrote may spell out the word that we would mask.
    const isSpelledOut = call.trim() === words && words !== masked
    if (!isSpelledOut && call.trim() !== masked) return false
    if (folder !== place.cwd && mainFolder(folder) !== mainFolder(place.cwd)) return false
    pins ??= pinsOf(candidate, words, context)
    return pins.every(
      ({ text, isStated, isImplied }) =>
        isStated || (isSpelledOut && text.startsWith(MASKED_PIN)) || (matched?.includes(text) ?? isImplied),
    )
  }
  return entries.some(covers)
}
