import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { BINARY, write } from '../../../build/tools.ts'
import { filled, LOGGED, manyRules, repeat, sourceLine } from '../inputs.ts'
import { type Program, peakMegabytes, race } from '../race.ts'
import { megabytes, ms, overLimit, table, times } from '../report.ts'
import { type Section, site } from '../stage.ts'

/** Each puts what must be found at the end, so that a right verdict shows that all was read. */
function workloads(baseUrl: string): [name: string, unit: string, usual: number, make: (size: number) => Program][] {
  const local = (rule: string) => site(`${LOGGED}rules:\n  - {${rule}, then: deny, message: Found it.}\n`)
  const expected = /Found it/

  function command(kilobytes: number): Program {
    const { hook, shell } = site(LOGGED)
    const line = `${filled(kilobytes * 1e3, (n) => `grep -c "item ${n}" src/m${n}.ts | tee out/${n}.txt && `)}rm -rf ~`
    return hook('command', (turn) => ({ input: shell(turn, line), expected: /"deny".*rule: files-/ }))
  }

  function patch(kilobytes: number): Program {
    const { program, event } = local('event: PreToolUse, writes: migrations/**')
    const file = (n: number) => `*** Add File: src/part${n}.ts\n${repeat(80, (line) => `+${sourceLine(line)}`)}`
    const text = `*** Begin Patch\n${filled(kilobytes * 1e3, file)}*** Delete File: migrations/001.sql\n*** End Patch\n`
    const fields = { tool_name: 'apply_patch', tool_input: { command: text } }
    return program('patch', [BINARY, 'codex'], (turn) => ({ input: event(turn, fields), expected }))
  }

  function result(size: number): Program {
    const { hook, event } = local(`event: PostToolUse, when: 'call.output matches "BEGIN [A-Z]+ DUMP"'`)
    const tool_response = { stdout: `${filled(size * 1e6, sourceLine)}BEGIN CUSTOMER DUMP`, stderr: '' }
    const fields = {
      hook_event_name: 'PostToolUse',
      tool_name: 'Bash',
      tool_input: { command: 'cat all.ts' },
      tool_response,
    }
    return hook('result', (turn) => ({ input: event(turn, fields), expected }))
  }

  function skills(count: number): Program {
    const { hook, event, project } = site(`${LOGGED}base_url: ${baseUrl}
rules:
  - event: UserPromptSubmit
    questions:
      skill: {type: choice, instructions: Which skill fits?, skills: [skills]}
    then: context
    message: "Use {{skill}}."
`)
    for (let n = 0; n < count; n++) {
      const head = `---\nname: skill-${n}\ndescription: Use it to migrate, test and deploy service number ${n}.\n---\n`
      write(join(project, `skills/skill-${n}/SKILL.md`), head + repeat(60, sourceLine))
    }
    return hook('skills', (turn) => ({
      input: event(turn, { hook_event_name: 'UserPromptSubmit', prompt: `Deploy build ${turn}` }),
      expected: /Use skill-\d/,
    }))
  }

  const rules = (edited: boolean) => (count: number) => {
    const { hook, shell, ruleFile } = site(LOGGED + manyRules(count))
    return hook('rules', (turn) => {
      if (edited) appendFileSync(ruleFile, `# edit ${turn}\n`)
      return { input: shell(turn, `tool${count - 4} purge -a`), expected: /Ask team/ }
    })
  }

  return [
    ['shell command', ' KB', 1, command],
    ['shell command', ' KB', 10, command],
    ['patch', ' KB', 100, patch],
    ['tool result', ' MB', 1, result],
    ['skills, with a request', '', 20, skills],
    ['rules', '', 100, rules(false)],
    ['rules, first call after an edit', '', 100, rules(true)],
  ]
}

export const sizes: Section = ({ floor, servers, rounds }) => {
  const rows = workloads(servers.http).map(([name, unit, usual, make]) => {
    const [small, large] = [make(usual), make(usual * 10)]
    const of = race([floor, small, large], rounds(15))
    const cells = (program: Program, size: number) => [
      size.toLocaleString('en') + unit,
      `${ms(of(program).median)} (${times(of(program).median / of(floor).median)})`,
      megabytes(peakMegabytes(program, 1)),
    ]
    const growth = of(large).median / of(small).median
    return [name, ...cells(small, usual), ...cells(large, usual * 10), times(growth) + overLimit(growth, 10)]
  })
  const columns = ['Median (of the floor)', 'Peak memory']
  return table(['Input', 'Size', ...columns, 'Ten times', ...columns, 'Growth in time'], rows)
}
