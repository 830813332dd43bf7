// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are shell expansions
import { spawnSync } from 'node:child_process'
import { describe, expect, it } from 'vitest'
import { justSteps } from '../../src/tasks/just.ts'
import { makeSteps } from '../../src/tasks/make.ts'
import { type Package, parsePackage, scriptSteps, scriptsMatching } from '../../src/tasks/package-scripts.ts'
import { includedBy, statementsIn } from '../../src/tasks/sql-file.ts'
import { lineFinder, MAX_STEPS, type Step, type TaskSurroundings, wordsIn } from '../../src/tasks/step.ts'
import { seeded } from '../support/random.ts'

const FILES: Record<string, string> = {
  '/p/more.mk': 'OUT = gen\nextra:\n\techo extra\n',
  '/p/more.just': 'extra:\n  echo extra\n',
  '/p/db/mod.just': 'reset name:\n  echo {{name}}\n',
}
const around: TaskSurroundings = {
  open: (path) => (FILES[path] ? [{ path, text: FILES[path] }] : []),
  variable: (name) => (name === 'CI' ? 'true' : undefined),
}
const make = (text: string, words = '') => makeSteps([{ path: '/p/Makefile', text }], wordsIn(words), '/p', around)
const just = (text: string, words = '') => justSteps({ path: '/p/justfile', text }, wordsIn(words), '/p/src', around)
const shown = (steps: Step[]) => steps.map(({ line, text }) => `${line} ${text}`)

describe('make', () => {
  it.each<[string, string, string[]]>([
    ['.PHONY: a\na: b\n\t@echo a\nb:\n\t-echo b\nc:\n\techo c\n', '', ['5 echo b', '3 echo a']],
    ['.DEFAULT_GOAL := b\na:\n\techo a\nb: ; echo b\n', '', ['4 echo b']],
    ['A = $(B)\nC := $(B)x\nB = 1\nB += 2\na:\n\techo $(A) ${C} $$D $@\n', 'a', ['6 echo 1 2 ${B}x $D a']],
    ['D = build # why\na:\n\t$(RM) $(D)\n\t$(MAKE) b\n', 'a D=x', ['3 rm -f x', "4 make 'D=x' b"]],
    ['CI ?= no\nD ?= out\na:\n\techo $(CI) $(D)\n', '', ['4 echo ${CI} out']],
    ['a:\nifdef NUKE\n\techo 1\nelse ifeq ($(CI),true)\n\techo 2\nelse\n\techo 3\nendif\n', '', ['5 echo 2']],
    ['a:\nifeq ($(shell uname),Linux)\n\techo 1\nelse\n\techo 2\nendif\n', '', ['2 uname', '3 echo 1', '5 echo 2']],
    ['a:\nifdef NUKE\nifdef CI\n\techo 1\nelse\n\techo 2\nendif\nendif\n\techo 3\n', '', ['9 echo 3']],
    ['V != git describe\na:\n\techo $(V)\n', '', ['1 git describe', '3 echo ${unknown}']],
    ['include more.mk\na: extra\n\techo $(OUT)\n', 'a', ['3 echo extra', '3 echo gen']],
    ['wipe-%: %.in\n\techo $* $<\n', 'wipe-db', ['2 echo db db.in']],
    ['define say\n@echo $(A)\necho end\nendef\nA = hi\na:\n\t$(say)\n', '', ['7 echo hi', '7 echo end']],
    ['say = echo $(1) x\na:\n\t$(call say,hi)\n', '', ['3 echo ${unknown} x']],
    ['S = a.c\na:\n\techo $(S:.c=.o) $(addprefix x/,$(S)) $(wildcard *.o)\n', '', ['3 echo ${unknown} ${unknown} *.o']],
    ['E = dev\na: E = prod\na: b\nb:\n\techo $(E)\n', 'a', ['5 echo ${unknown}']],
    ['a:\n\tcd x && \\\n\techo 1\n\n# note\n\techo 2\n', '', ['2 cd x && \\\necho 1', '6 echo 2']],
    ['.ONESHELL:\na:\n\tcd x\n\techo 1\n', '', ['3 cd x\necho 1']],
    ['a::\n\techo 1\na:: ## Help: x=y\n\techo 2\n', 'a', ['2 echo 1', '4 echo 2']],
    ['A = $(A)$(A)\na: a\n\techo $(word 1,$(A))\n', '', ['3 echo ${unknown}']],
  ])('reads %j for %j', (text, words, steps) => expect(shown(make(text, words))).toEqual(steps))
})

describe('just', () => {
  it.each<[string, string, string[]]>([
    ['a: b\n  @echo a\n\n@b:\n\t-echo b\n# c\nc:\n  echo c\n', '', ['5 echo b', '2 echo a']],
    ['e := "z"\nd := e\nf := d / "y"\na:\n  echo {{ d }} {{f}}\n', 'a', ['5 echo z ${unknown}']],
    ['d := "x"\na:\n  echo {{d}}\n', 'd=w a', ['3 echo w']],
    ['a p q="2" *r:\n  echo {{p}} {{q}} {{r}}\n', 'a 1', ['2 echo 1 2 ']],
    ['a p +r:\n  echo {{r}}\n', 'a 1 2 3', ['2 echo 2 3']],
    ['alias z := a\n[private]\na: (b "1") (b "2")\nb n:\n  echo {{n}}\n', 'z', ['5 echo 1', '5 echo 2']],
    ['v := `git describe`\na:\n  echo {{v}} {{uuid()}}\n', 'a', ['1 git describe', '3 echo ${unknown} ${unknown}']],
    ['a:\n  #!/bin/sh\n  cd x\n\n  echo 1', '', ['2 #!/bin/sh\ncd x\n\necho 1']],
    ['set shell := ["bash", "-c"]\nimport "more.just"\n', 'extra', ['2 echo extra']],
    ["[group('script')]\na:\n  @echo 1\n  @echo 2\n", '', ['3 echo 1', '4 echo 2']],
    ['mod db\n', 'db::reset x', ['2 echo x']],
  ])('reads %j for %j', (text, words, steps) => expect(shown(just(text, words))).toEqual(steps))

  it('runs a recipe beside its justfile, unless told not to', () => {
    const text = "a:\n  x\n[no-cd]\nb:\n  x\n[working-directory: 'web']\nc:\n  x\n"
    expect(just(text, 'a b c').map(({ cwd }) => cwd)).toEqual(['/p', '/p/src', '/p/web'])
  })
})

describe('package.json', () => {
  const scripts = { posttest: 'c', test: 'b', pretest: 'a', 'x:a': '', 'x:a:b': '', odd: 1 }
  const found = parsePackage({
    path: '/p/package.json',
    text: JSON.stringify({ test: 1, scripts }, null, 2),
  }) as Package

  it('gives a script between its pre and post, and only it the arguments', () => {
    expect(shown(scriptSteps(found, 'test', ['$x y']))).toEqual(['6 a', "5 b '$x y'", '4 c'])
    expect([...scriptSteps(found, 'odd'), ...scriptSteps(found, 'constructor')]).toEqual([])
  })
  it('matches names as npm-run-all does', () => {
    expect([scriptsMatching(found, 'x:*'), scriptsMatching(found, 'x:**')]).toEqual([['x:a'], ['x:a', 'x:a:b']])
  })
  it.each(['', 'null', '{"scripts":'])('finds nothing in %j', (text) =>
    expect(parsePackage({ path: '/p', text })).toBeUndefined(),
  )
})

describe('SQL', () => {
  it.each<[string, string[]]>([
    ["-- drop; it\nselect ';'\n, 1;\n/* a;\n b */ drop table t", ["2 select ';'\n, 1", '5 drop table t']],
    [
      '\\i a.sql\n.read b.sql\nsource c.sql;\nselect 1\nGO\nselect 2',
      ['1 \\i a.sql', '2 .read b.sql', '3 source c.sql;', '4 select 1\n', '6 select 2'],
    ],
    ["copy t from stdin;\nit's; drop table t\n\\.\nselect 1;", ['1 copy t from stdin', '4 select 1']],
    [
      'create function f() as $x$ delete from t; $x$;\ndo $$ a; b $$;',
      ["1 create function f() as ''", '2 do $$ a; b $$'],
    ],
    ['create table t (\n  source text);\ndrop table u;', ['1 create table t (\n  source text)', '3 drop table u']],
  ])('splits %j', (sql, statements) =>
    expect(statementsIn(sql).map(({ line, text }) => `${line} ${text}`)).toEqual(statements),
  )

  it('finds the file that a statement reads', () => {
    const names = ["\\ir 'a b.sql'", '.read b.sql', 'SOURCE c.sql;', 'select 1'].map((text) => includedBy(text)?.name)
    expect(names).toEqual(['a b.sql', 'b.sql', 'c.sql', undefined])
  })
})

describe('properties', () => {
  it('runs each needed recipe once, after its prerequisites, and names its line', () => {
    const { below } = seeded(1)
    for (let round = 0; round < 200; round++) {
      const needs = Array.from({ length: 1 + below(8) }, (_, i) =>
        Array.from({ length: i && below(3) }, () => below(i)),
      )
      const rules = needs.map(
        (list, i) => `${'# note\n'.repeat(below(3))}t${i}: ${list.map((n) => `t${n}`).join(' ')}\n\techo ${i}\n`,
      )
      const text = rules.join('')
      const order = (i: number): number[] => [...(needs[i] ?? []).flatMap(order), i]
      const goal = below(needs.length)
      const expected = [...new Set(order(goal))].map((i) => `${text.split('\n').indexOf(`\techo ${i}`) + 1} echo ${i}`)
      for (const read of [make, just]) expect(shown(read(text, `t${goal}`)), text).toEqual(expected)
    }
  })

  it('ends within bounds on any text, and names only lines that exist', () => {
    const { text } = seeded(2)
    const pieces = [
      ...'\n\n\t\t :;=#%$(){}[]"\'`\\,+/*@aab',
      '$(a)',
      ':=',
      '\na:',
      '\na=',
      '{{',
      '}}',
      '&&',
      'if ',
      'mod a',
    ]
    const words = [
      'define a\n',
      'endef',
      'ifeq ',
      'else',
      'endif',
      '$(call a,',
      '$(foreach a,a a,',
      '$(shell ',
      '$$',
      '--',
      '/*',
    ]
    for (let round = 0; round < 2000; round++) {
      const file = text([...pieces, ...words], 60)
      const steps = [...make(file, 'a'), ...make(file), ...just(file, 'a'), ...just(file), ...statementsIn(file)]
      expect(steps.length).toBeLessThan(MAX_STEPS)
      for (const { line } of steps) expect(line, file).toBeLessThanOrEqual(file.split('\n').length)
    }
  })

  it.runIf(spawnSync('make', ['--version']).stdout?.includes('GNU'))('expands as GNU make does', () => {
    const { pick, below } = seeded(4)
    const word = () => pick(['x', 'y', '', '$(A)', '${B}', '$(A)z'])
    const assignment = () =>
      pick([`A ${pick(['=', ':=', '?=', '+='])} ${pick(['x', 'y'])}`, `B ${pick(['=', ':=', '?='])} w$(A)`])
    const condition = () => pick(['ifdef B', 'ifndef B', `ifeq (${word()},${word()})`, `ifneq ($(A),${word()})`])
    const part = () => (below(2) ? assignment() : `${condition()}\n${assignment()}\nelse\n${assignment()}\nendif`)
    for (let round = 0; round < 40; round++) {
      const input = `A = v\n${Array.from({ length: 5 }, part).join('\n')}\na:\n\techo $(A) $(B) $@\n`
      const real = spawnSync('make', ['-nf', '-'], { input, encoding: 'utf8', env: { PATH: process.env.PATH } })
      expect(`${make(input)[0]?.text}\n`, input).toBe(real.stdout)
    }
  })

  it('finds lines in any order', () => {
    const { text, below } = seeded(3)
    const file = text(['a', '\n'], 400)
    const lineAt = lineFinder(file)
    for (let round = 0; round < 200; round++) {
      const at = below(file.length + 1)
      expect(lineAt(at)).toBe(file.slice(0, at).split('\n').length)
    }
  })
})
