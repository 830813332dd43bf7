import { describe, expect, test } from 'vitest'
import { matchesRegex, RegexLimit, regexProblem, withRegexes } from '../../src/base/regex.ts'
import { holds, UNKNOWN } from '../../src/rules/language/expression.ts'
import { Misread, parseExpression } from '../../src/rules/language/expression-parser.ts'
import { renderText, renderValue } from '../../src/rules/language/template.ts'
import { seeded } from '../support/random.ts'

const VALUES: Record<string, unknown> = {
  open: UNKNOWN,
  n: 0.25,
  text: 'Git Push',
  list: ['a', 'b'],
  empty: [],
  '风险.p.高': 0.9,
  'level.p.0': 0.1,
  inbox: 1,
  trap: '{{n}} $& $1',
  file: '/p/src/a.ts',
}
const lookup = (path: string[]) => VALUES[path.join('.')] ?? null
const scope = { lookup, cwd: '/p', root: '/p' }

describe('conditions', () => {
  test.each([
    ['n > 0.2 and n <= .25', true],
    ['0.1 + 0.2 == 0.3', true],
    ['1 - n - n == 0.5', true],
    ['-1 < n', true],
    ['true or false and false', true],
    ['not n > 0.5 and inbox == 1', true],
    ['风险.p["高"] > 0.8 and 风险.p.高 > level.p.0', true],
    ['"a" in list and "c" not in list and "Push" in text and n in [1, 0.25]', true],
    ['text matches "(?i)^git\\s+push$"', true],
    ['text matches "^git"', false],
    ['list matches "^b$"', true],
    ['empty', false],
    ['list - ["a"] == ["b"] and not (list - list)', true],
    ['absent == null', true],
    ['absent < 1 or absent matches "null" or "a" in absent', false],
    ['open > 0.5', UNKNOWN],
    ['not (open > 0.5)', UNKNOWN],
    ['open + 1 < 5', UNKNOWN],
    ['open > 0.5 and false', false],
    ['open > 0.5 or true', true],
    ['open > 0.5 or false', UNKNOWN],
  ])('%s', (text, expected) => expect(holds(parseExpression(text), lookup)).toBe(expected))

  test('any text parses or is refused at a place within it', () => {
    const random = seeded(1)
    const pieces = [...'()[].,"\'\\+-<>=! \n0a高', 'and', ' or ', 'not ', ' in ', '0.5', 'null', '\ud83d', '__proto__']
    let parsed = 0
    for (let round = 0; round < 6000; round++) {
      const text = random.text(pieces, 8)
      try {
        expect([true, false, UNKNOWN]).toContain(holds(parseExpression(text), lookup))
        parsed++
      } catch (error) {
        expect(error, text).toBeInstanceOf(Misread)
        expect((error as Misread).at).toBeLessThanOrEqual(text.length)
      }
    }
    expect(parsed).toBeGreaterThan(100)
  })

  test('a condition that is settled with answers unknown comes out the same whatever they are', () => {
    const random = seeded(2)
    const condition = (depth: number): string =>
      depth === 0
        ? random.pick(['true', 'false', 'x > 0.5', 'y < 0.5', 'x + y > 1'])
        : `${random.pick(['', 'not '])}(${condition(depth - 1)} ${random.pick(['and', 'or'])} ${condition(random.below(depth))})`
    for (let round = 0; round < 2000; round++) {
      const text = condition(3)
      const early = holds(parseExpression(text), () => UNKNOWN)
      const late = holds(parseExpression(text), () => random.below(100) / 100)
      expect(late, text).toBe(early === UNKNOWN ? Boolean(late === true) : early)
    }
  })
})

describe('regexes', () => {
  const matches = (pattern: string, text: string) => withRegexes(() => matchesRegex(pattern, text))

  test('one that would backtrack for ever still gives the right answer', async () => {
    expect(await matches('^(a+)+$', `${'a'.repeat(5000)}!`)).toBe(false)
    expect(await matches('(?i)x.*y.*z$|q', `${'xy'.repeat(100_000)}Q`)).toBe(true)
  })

  test('a lookahead works, up to a named limit', async () => {
    expect(await matches('push\\s+(?!origin).*main', 'git push fork main')).toBe(true)
    expect(await matches('push\\s+(?!origin).*main', 'x'.repeat(1e6))).toBe(false)
    await expect(matches('push\\s+(?!origin).*main', `push ${'x'.repeat(1e6)} main`)).rejects.toThrow(RegexLimit)
  })

  test('looking for its opening text first changes no answer', async () => {
    const random = seeded(5)
    const pieces = ['a', 'b', 'ab', ' ', '?', '*', '+', '^', '\\b', '(?<=b a)', '(?<!ba)', '|', '{2}', '[^a]', '$']
    for (let round = 0; round < 5000; round++) {
      const [pattern, text] = [random.text(pieces, 4), random.text([...'ab '], 6)]
      if (!regexProblem(pattern))
        expect(await matches(pattern, text), `${pattern} on ${text}`).toBe(new RegExp(pattern).test(text))
    }
  })

  test('short and long text get the same answer', async () => {
    const random = seeded(3)
    const pieces = ['a', 'b+', '[ab]*', '(a|b)', '\\d', '\\.', '/', 'c?', '(?:ab)+', '\\b', '高', '[^a\\n]', '$']
    for (let round = 0; round < 300; round++) {
      const pattern = `a.*${random.text(pieces, 4)}`
      const text = `${'\n'.repeat(8000)}${random.text([...'aab1./c 高'], 12)}`
      expect(regexProblem(pattern)).toBeUndefined()
      expect(await matches(pattern, text), pattern).toBe(new RegExp(pattern).test(text))
    }
  })
})

describe('templates', () => {
  test.each([
    ['{{n}} and {{ 风险.p["高"] }} of {{inbox}}', '0.25 and 0.90 of 1'],
    ['{{list}}; {{absent}}; {{open}}', 'a, b; ; unknown'],
    ['{{trap}}', '{{n}} $& $1'],
    ['{{file | basename}} {{file | relative}} {{file | dirname | basename}}', 'a.ts src/a.ts src'],
    ['docker inspect -f {{.State}}', 'docker inspect -f {{.State}}'],
  ])('%s', (template, expected) => expect(renderText(template, scope).replaceAll('\\', '/')).toBe(expected))

  test('a string that is one placeholder keeps its type', () => {
    expect(renderValue({ a: '{{list}}', b: ['{{n}}', 'is {{n}}', 3] }, scope)).toEqual({
      a: ['a', 'b'],
      b: [0.25, 'is 0.25', 3],
    })
  })

  test('any template renders, and any value is filled in as it stands', () => {
    const random = seeded(4)
    const pieces = ['{{', '}}', '{', 'n', '.', '[', ']', '"', '|', ' ', '$&', 'relative', 'constructor', '\n']
    for (let round = 0; round < 5000; round++) {
      const text = random.text(pieces, 10)
      expect(renderText(text, { ...scope, lookup: () => 'v' })).toBeTypeOf('string')
      expect(renderText('<{{v}}>', { ...scope, lookup: () => text })).toBe(`<${text}>`)
    }
  })
})
