import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { BINARY, ROOT } from '../../../build/tools.ts'
import { caseFor, LOGGED, WORKDAY } from '../inputs.ts'
import { race } from '../race.ts'
import { ms, table, times } from '../report.ts'
import { type Section, site } from '../stage.ts'

/** For the hosts that have samples in test/payloads, the one for a shell call. */
const PAYLOADS: Record<string, string> = {
  'claude-code': 'PreToolUse-bash',
  codex: 'PreToolUse-bash',
  hermes: 'pre_tool_call-terminal',
  gemini: 'BeforeTool',
  qwen: 'PreToolUse',
  kimi: 'PreToolUse',
  copilot: 'camel-preToolUse',
  cursor: 'preToolUse',
  opencode: 'tool.execute.before',
}

const OBJECTS = /\(xiangxin rule: /
/** To Cursor, the adapter says `allow` for that. */
const STANDS_ASIDE = /^(\{("permission":"allow")?\}\n)?$/

export const hosts: Section = ({ floor, rounds }) => {
  const programs = Object.keys(PAYLOADS).map((host) => {
    const { home, project, program } = site(LOGGED)
    const file = join(ROOT, 'test/payloads', host, `${PAYLOADS[host]}.json`)
    const payload = JSON.parse(readFileSync(file, 'utf8').replaceAll('/home/dev', home))
    return program(host, [BINARY, host], (turn) => {
      const { command, caught } = caseFor(WORKDAY, turn)
      const fill = (key: string, value: unknown) =>
        key === 'command' ? command : /(use_|call_?)id$/i.test(key) ? `call-${turn}` : value
      const whole = host === 'opencode' ? { hook_event_name: PAYLOADS[host], cwd: project, ...payload } : payload
      return { input: JSON.stringify(whole, fill), expected: caught ? OBJECTS : STANDS_ASIDE }
    })
  })
  const of = race([floor, ...programs], rounds(114))
  return table(
    ['Host', 'Median', 'Of the floor'],
    programs.map((host) => [host.name, ms(of(host).median), times(of(host).median / of(floor).median)]),
  )
}
