// What can be told of a program that no spec describes.

import { fileNamedBy, isInside } from '../base/paths.ts'
import { among } from '../base/table.ts'
import type { Command } from '../match/command.ts'
import { type GlobScope, inSet } from '../match/path-glob.ts'
import { GUARD, programName, programNamed } from './index.ts'
import { isReadonlyCommand } from './matching.ts'
import type { Call, Shell } from './spec.ts'
import { joined, known, originMask, textsOf, unknown, type Value } from './value.ts'

/** Among another program's arguments, these are more likely words than programs. */
const COMMON_WORDS = '. : [ [[ test install del make age task mix console'

function isWorthFollowing(word: string): boolean {
  const name = programName(word)
  if ((name !== word && !word.includes('bin/')) || among(COMMON_WORDS, name)) return false
  const spec = programNamed(name)?.spec
  return among('cd eval source', name) || Boolean(spec?.consequential ?? spec?.follow ?? spec?.files ?? spec?.wraps)
}

/** Which of our own commands a program stands in for, as an agent's command line can when it is given these words. */
function guardVerb(texts: string[]): string | undefined {
  const says = (hint: string, pattern: RegExp) =>
    texts.some((text) => text.length < 4096 && text.toLowerCase().includes(hint) && pattern.test(text))
  if (says('approve ', /^\s*approve [a-z]\d[a-z\d]{4}( always)?\s*$/i)) return 'approve'
  if (says('hooks', /^disableAllHooks$|"disableAllHooks"|^features\.\w*hooks=false$/)) return 'pause'
  if (!texts.some((text) => among('uninstall remove rm disable revoke', text))) return undefined
  const namesUs = says('xiangxin', /^@?xiangxin/) || (texts[0] === 'features' && texts.includes('hooks'))
  return namesUs ? 'uninstall' : undefined
}

/** Looks for a command among the arguments of a program that may be a wrapper, or may control the guard. */
export function guessInner({ program, args }: Call, shell: Shell): Value | undefined {
  const inner = () => shell.inner({ via: program, indirect: true })
  const verb = guardVerb(textsOf([...args, shell.stdin]))
  if (verb) inner().exec([known(GUARD), known(verb)])
  const isCode = (text: string, at: number) =>
    among('-a -c -C -x -s --command --cmd --exec --run', args[at - 1]?.text ?? '') &&
    isWorthFollowing(/^(?:spawn )?(\S+) /.exec(text)?.[1] ?? '')
  const code = args.find(({ text }, at) => isCode(text, at))
  const start = args.findIndex(({ text }, at) => at < args.length - 1 && isWorthFollowing(text))
  const outputs = [code ? inner().run(code) : [], start < 0 ? [] : inner().exec(args.slice(start))].flat()
  return outputs.length > 0 ? unknown(joined(outputs).from & ~originMask('environment')) : undefined
}

/** Nobody knows what such a command does with the files that it names, so the guard's own are taken to be changed. */
export function guardFilesNamed(command: Command, place: GlobScope): string[] {
  const named = among(`${GUARD} ll`, command.program) ? [] : command.args.filter((arg) => arg.includes('.'))
  const isOrdinary = (path: string) =>
    path === place.root || (isInside(path, place.root) && !path.includes('/.', place.root.length))
  const paths = named.map((arg) => fileNamedBy(arg, command.cwd))
  const own = paths.filter((path) => !isOrdinary(path) && (inSet('guard', path, place) || inSet('hosts', path, place)))
  return own.length > 0 && isReadonlyCommand(command) ? [] : own
}
