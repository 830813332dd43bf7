import { afterEach, expect, test, vi } from 'vitest'
import { gauge, progress } from '../../src/cli/terminal/charts.ts'
import { tabulated } from '../../src/cli/terminal/table.ts'
import { clip, plain, print, styled, widthOf, wrap } from '../../src/cli/terminal/text.ts'
import { seeded } from '../support/random.ts'

afterEach(() => {
  vi.unstubAllEnvs()
  vi.restoreAllMocks()
  process.stdout.isTTY = false
})

test.each([
  ['abc', 3],
  ['删除，ｘ', 8],
  ['e\u0301', 1],
  ['👩‍👩‍👧', 2],
  ['\x1b', 6],
])('%j fills %i columns', (text, width) => {
  expect(widthOf(text)).toBe(width)
})

test('columns line up with Chinese text', () => {
  const rows = [
    ['危险命令', '3', 'x'],
    ['risky', '120', 'y'],
  ]
  expect(tabulated(rows, { right: [1] }).map(plain)).toEqual(['危险命令    3  x', 'risky     120  y'])
})

test('clipped and wrapped text fits, and wrapping loses only spaces', () => {
  const random = seeded(7)
  for (let round = 0; round < 300; round++) {
    const text = random.text(['word', ' ', '中文', '😀', '\n', '\t', '\x1b', 'e\u0301', 'x'.repeat(30)], 20)
    const width = 8 + random.below(40)
    const lines = wrap([styled('red', text), text], width)
    for (const line of [clip(text, width), ...lines]) expect(widthOf(line), text).toBeLessThanOrEqual(width)
    expect(plain(lines).replace(/\s/g, '')).toBe(plain(text + text).replace(/\s/g, ''))
  }
})

test('a gauge ends on the side of the mark where its value is', () => {
  expect(plain(gauge(0.51, [0.5], 'red'))).toContain('█┃█░')
  expect(plain(gauge(0.49, [0.5], 'red'))).toContain('█┃░')
})

test.each([
  [true, '', '\x1b[31mdeny\x1b[0m'],
  [true, '1', 'deny'],
  [false, '', 'deny'],
])('on a terminal: %s, with NO_COLOR=%j', (isTTY, noColor, expected) => {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {})
  vi.stubEnv('NO_COLOR', noColor).stubEnv('TERM', 'xterm')
  process.stdout.isTTY = isTTY
  print(styled('red', 'deny'))
  expect(log).toHaveBeenCalledWith(expected)
})

test('slow work shows its progress every few seconds, where there is no terminal', () => {
  const now = vi.spyOn(Date, 'now').mockReturnValue(0)
  const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true)
  const { step } = progress('Asking the model')
  for (const ms of [1000, 3000, 4000]) {
    now.mockReturnValue(ms)
    step(3)
  }
  expect(write.mock.calls).toEqual([['Asking the model: 2 of 3\n']])
})
