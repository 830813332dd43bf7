// The parts of a Python or JavaScript file that a run with some arguments does not reach, told by their indentation.

const MAX_PASSES = 4

const DEFINITION =
  /^\s*(?:export\s+)?(?:async\s+)?(?:def|function)\s+(\w+)|^\s*(?:export\s+)?const (\w+) = (?:async )?\(.*=> \{/
const CHOICE = /^\s*(?:\} )?(?:if|elif|else if)\b(.*\b(?:argv|args|options|opts|flags|command|cmd|action)\b.*[:{])\s*$/

const wordsIn = (text: string): string[] => text.toLowerCase().match(/[a-z\d]+/g) ?? []

/** The line after the block that a line opens. */
function blockEnd(lines: string[], start: number): number {
  const indent = lines[start]?.search(/\S/) ?? 0
  for (let at = start + 1; at < lines.length; at++) {
    const own = lines[at]?.search(/\S/) ?? -1
    if (own >= 0 && own <= indent && lines[at]?.[own] !== ')') return at
  }
  return lines.length
}

/** Whether a line opens a branch for an argument that was not given, as `if sys.argv[1] == "publish":` does. */
function isRuledOut(line: string, args: string[]): boolean {
  const condition = line.length < 200 ? CHOICE.exec(line)?.[1] : undefined
  if (!condition || /\bnot\b|\blen\b|\bNone\b|[!<]|length/.test(condition)) return false
  const given = args.flatMap(wordsIn)
  // A short option may stand for any long one.
  return !args.some((arg) => /^-\w/.test(arg)) && !wordsIn(condition).some((word) => given.includes(word))
}

function countNames(lines: string[]): Map<string, number> {
  const counts = new Map<string, number>()
  for (const name of lines.join('\n').match(/\w+/g) ?? []) counts.set(name, (counts.get(name) ?? 0) + 1)
  return counts
}

/** For each line from 0, whether it is in a branch that is ruled out or in a function that nothing reached names. */
export function unreachedLines(code: string, args: string[]): boolean[] {
  const lines = code.split('\n')
  const unreached = lines.map(() => false)
  const skip = (start: number) => {
    const end = blockEnd(lines, start)
    lines.fill('', start, end)
    unreached.fill(true, start, end)
  }
  for (const [at, line] of lines.entries()) if (isRuledOut(line, args)) skip(at)
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const counts = countNames(lines)
    for (const [at, line] of lines.entries()) {
      const name = DEFINITION.exec(line.slice(0, 200))?.slice(1).find(Boolean)
      const isUnused = name && counts.get(name) === 1 && !name.startsWith('__')
      if (isUnused && !args.includes(name) && !args.includes(name.replaceAll('_', '-'))) skip(at)
    }
  }
  return unreached
}
