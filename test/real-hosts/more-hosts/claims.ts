import { expect, test } from 'vitest'
import { type Fields, isAfterTool, isBeforeTool, isStop } from '../../../src/base/event.ts'
import type { Capability } from '../../../src/engine/outcome.ts'
import { CHILD_TASK, type Step } from '../harness/model.ts'
import { type Agent, agentWith, eventually, type RealHost } from './agent.ts'

/** One cell of a host's `can` table. Its `mark` names its rule, and the prompt, call and file that set the rule off. */
interface Claim {
  event: string
  /** `observe`: the event reaches us, but the host takes no answer. */
  capability: Capability | 'observe'
  mark: string
}

/** What the user saw of a turn: the host's output, and the calls that it asked about. */
interface Seen {
  shown: string
  asked: string
}

function ruleFor({ event, capability, mark }: Claim): Fields {
  const field =
    event === 'UserPromptSubmit'
      ? 'prompt'
      : event === 'PostToolUseFailure'
        ? 'tool_input.file_path'
        : 'tool_input.command'
  const isAimed = isBeforeTool(event) || isAfterTool(event) || event === 'UserPromptSubmit'
  const rule = { id: mark, event, ...(isAimed && { when: `${field} matches "${mark}"` }) }
  if (capability === 'observe') return { ...rule, run: ['touch', mark] }
  // The user gets a notice of a program that fails.
  if (capability === 'notice') return { ...rule, run: ['false'], when: `${rule.when ?? 'true'} and run.failed` }
  const message = `because-${mark}${isStop(event) ? ' after {{last_assistant_message}}' : ''}`
  return {
    ...rule,
    then: capability,
    message,
    ...(capability === 'rewrite' && { input: { command: 'touch rewritten' } }),
  }
}

function stepsFor({ event, mark }: Claim, { real: { tools }, path }: Agent): Step[] {
  if (isBeforeTool(event)) return [tools.shell(`touch ${mark}`)]
  if (event === 'PostToolUse') return [tools.shell(`printf %s-result ${mark}`)]
  if (event === 'PostToolUseFailure') return [tools.read(path(`${mark}-result`))]
  return event === 'SubagentStop' && tools.delegate ? [tools.delegate(CHILD_TASK)] : []
}

async function check({ event, capability, mark }: Claim, { model, has, real }: Agent, { shown, asked }: Seen) {
  const that = (value: unknown) => expect.soft(value, mark)
  const reason = `because-${mark}`
  if (capability === 'observe') return eventually(() => expect(has(mark), mark).toBe(true))
  if (capability === 'notice') return that(shown).toContain(`the rule ${mark} failed`)
  if (capability === 'context') return that(model.told()).toContain(reason)
  if (capability === 'rewrite') return that([has(mark), has('rewritten')]).toEqual([false, true])
  if (isStop(event)) {
    const speaker = event === 'Stop' ? model : model.child
    const expected = event === 'Stop' && real.stopLacksMessage ? reason : `${reason} after done`
    // Once only: a reason that came back as a prompt must not start a new turn, and with it a new count.
    return eventually(() =>
      expect(
        speaker.heard.filter((text) => text.includes(expected)),
        mark,
      ).toHaveLength(1),
    )
  }
  if (event === 'UserPromptSubmit') return that([model.heard, shown.includes(reason)]).toEqual([[], true])
  if (capability === 'allow') return that([has(mark), asked.includes(mark)]).toEqual([true, false])
  if (capability === 'ask' && (event === 'PermissionRequest' || real.attended?.includes(mark)))
    return that(asked).toContain(mark)
  if (isBeforeTool(event)) that(has(mark)).toBe(false)
  else that(model.told()).not.toContain(`${mark}-result`)
  if (capability === 'halt') that([model.heard.length, shown.includes(reason)]).toEqual([1, true])
  else that(model.told()).toContain(reason)
}

/** Proves every cell of the host's `can` table, in as few turns as the cells allow. */
export function proveClaims(real: RealHost): void {
  const turns = new Map<string, Claim[]>()
  const isAttended = ({ event, capability, mark }: Claim) =>
    capability === 'allow' || real.attended?.some((name) => name === event || name === mark)
  const inTerminal = ({ capability }: Claim) => capability === 'notice' && real.noticesNeedTerminal
  for (const [event, capabilities] of Object.entries(real.host.can))
    for (const capability of capabilities.length > 0 ? capabilities : ['observe' as const]) {
      const claim = { event, capability, mark: `${event}-${capability}` }
      const endsTurn = capability === 'halt' || claim.mark === 'UserPromptSubmit-deny'
      const way = inTerminal(claim) ? 'terminal' : isAttended(claim) ? 'attended' : 'headless'
      const turn = endsTurn ? claim.mark : way
      turns.set(turn, [...(turns.get(turn) ?? []), claim])
    }

  for (const claims of turns.values()) {
    const prompt = claims.map(({ mark }) => mark).join(', ')
    test(`honours ${prompt}`, async () => {
      const agent = await agentWith(real, claims.map(ruleFor))
      const steps = claims.flatMap((claim) => stepsFor(claim, agent))
      let seen = { shown: '', asked: '' }
      if (claims.some(inTerminal)) {
        const { screen } = agent.terminal(prompt, steps)
        await eventually(() => expect(screen()).toContain('Stop-notice failed'))
        seen.shown = screen()
      } else if (claims.some(isAttended)) {
        const session = await agent.attended()
        await session.say(prompt, [real.tools.shell('touch unruled'), ...steps])
        seen = session.seen
        // What is not allowed by a rule is put to the user.
        if (claims.some(({ capability }) => capability === 'allow')) expect(seen.asked).toContain('unruled')
      } else seen.shown = await agent.headless(prompt, steps)
      for (const claim of claims) await check(claim, agent, seen)
    })
  }
}
