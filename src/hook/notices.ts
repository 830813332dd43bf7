import { isBeforeTool, isStop } from '../base/event.ts'
import { causeOf } from '../base/failure.ts'
import { attempt, shortHash } from '../base/files.ts'
import { say } from '../base/language.ts'
import { printable } from '../base/printable.ts'
import type { Decision, Trace } from '../engine/decision.ts'
import type { HostTraits, Outcome } from '../engine/outcome.ts'
import type { ActiveProfile, RuleGroup } from '../rules/language/rule.ts'
import type { Layers } from '../rules/load/layers.ts'
import { mask } from '../secrets/mask.ts'
import { clockTime, type Pauses } from '../store/pause.ts'
import { loginOutranksVariable } from '../systemone/access.ts'
import { readCredentials } from '../systemone/credentials.ts'
import type { Delivery } from './delivery.ts'
import { can, paragraphs } from './fit.ts'
import { activeProfiles, isKnownProfile } from './profiles.ts'

const MAX_HELD = 20

/** Tells the user something once in a conversation. */
export function tellOnce(delivery: Delivery, text: string, topic = text): void {
  if (delivery.conversation.isFirst(topic)) delivery.notices.push(text)
}

/** The same, for a text that is written in both languages. */
function tell(delivery: Delivery, english: string, chinese: string, topic = english): void {
  tellOnce(delivery, say(delivery.language, english, chinese), topic)
}

/** Takes a step that no verdict rests on. If it fails, the user is told, and the event goes on. */
export async function aside<T>(delivery: Delivery, step: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await step()
  } catch (error) {
    const cause = causeOf(error)
    const english = `the rules still apply, but a step beside them failed: ${cause}`
    tell(delivery, english, `规则仍然生效，但有一个附带步骤失败了：${cause}`, cause)
    return undefined
  }
}

/** Tells the user which rules are not in force, and why. */
export function tellAboutLayers(
  delivery: Delivery,
  { problems, waiting, groups }: Layers,
  profiles: ActiveProfile[],
): void {
  for (const { message, hasFallback } of problems) {
    const [meanwhile, inChinese] = hasFallback
      ? ['Its last version that loaded stays in force', '上一个能加载的版本继续生效']
      : ['Until it is fixed, calls that are not read-only need approval', '修好之前，非只读的调用都需要你批准']
    tell(
      delivery,
      `a rule file does not load. ${meanwhile}.\n${message}`,
      `有规则文件无法加载，${inChinese}。\n${message}`,
    )
  }
  for (const file of new Set(waiting.map((part) => part.file))) {
    const parts = waiting.filter((part) => part.file === file)
    const stays = say(delivery.language, ' (stays as last trusted)', '（暂用上次信任的版本）')
    const names = parts.slice(0, 10).map((part) => part.name.slice(0, 60) + (part.hasFallback ? stays : ''))
    tell(
      delivery,
      `parts of ${file} wait until you run "xiangxin-hook trust": ${names.join(', ')}`,
      `${file} 的这些部分要等你运行 xiangxin-hook trust 之后才生效：${names.join('、')}`,
      parts.map((part) => part.pin).join(),
    )
  }
  // A prompt whose marker names no profile is refused, in words of its own.
  const isRefused =
    delivery.event.hook_event_name === 'UserPromptSubmit' && can(delivery.host, 'UserPromptSubmit', 'deny')
  for (const { name, trusted } of profiles) {
    if (!isKnownProfile(groups, name) && (trusted || !isRefused))
      tell(
        delivery,
        `no rule in force has the profile "${name}", so it restricts nothing`,
        `生效的规则中没有“${name}”模式，所以它不起任何限制作用`,
      )
  }
  tellAboutVariables(delivery, groups)
}

export function tellAboutPauses(delivery: Delivery, { until, rules }: Pauses): void {
  if (until) {
    const end = clockTime(until)
    const english = `paused until ${end}; only self-protection and any company rules are on`
    tell(delivery, english, `已暂停到 ${end}，只有自我保护和公司规则仍然生效`, `pause ${until}`)
  }
  for (const { rule, until } of rules) {
    const end = clockTime(until)
    tell(
      delivery,
      `the rule ${rule} is paused in this project until ${end}`,
      `规则 ${rule} 在本项目暂停到 ${end}`,
      `pause ${rule}${until}`,
    )
  }
}

/** A repository can set these, so the user hears what came of them. */
function tellAboutVariables(delivery: Delivery, groups: RuleGroup[]): void {
  const { env, conversation } = delivery
  for (const { name } of activeProfiles(env)) {
    if (groups.some(({ rules }) => rules.some((rule) => rule.profile === name && rule.then === 'allow')))
      tell(
        delivery,
        `XIANGXIN_HOOKS_PROFILE activates the profile "${name}", which approves some calls unasked`,
        `XIANGXIN_HOOKS_PROFILE 启用了“${name}”模式，它会不经询问就批准某些调用`,
      )
  }
  const needsServer = ({ settings, rules }: RuleGroup) =>
    !settings.base_url && settings.api !== 'chat' && rules.some((rule) => rule.questions)
  if (!env.XIANGXIN_BASE_URL || !groups.some(needsServer)) return
  if (attempt(() => loginOutranksVariable(readCredentials(conversation.home), env)))
    tell(
      delivery,
      'your login outranks XIANGXIN_BASE_URL. To use that server, set base_url in your rule file',
      '你的登录优先于 XIANGXIN_BASE_URL。要使用那台服务器，请在规则文件里设置 base_url',
    )
}

/** Tells each cause of an outage once, and again if the model has answered since. */
function tellAboutOutages({ conversation, notices, language }: Delivery, { rules, requests }: Trace): void {
  const folderFor = (model = '') => `outages-${shortHash(model)}` as const
  const failing = new Set(requests.filter((it) => it.problem).map((it) => it.model))
  const answering = new Set(requests.filter((it) => !it.cached && !failing.has(it.model)).map((it) => it.model))
  for (const model of answering) conversation.remove(folderFor(model))
  for (const { problem, action } of rules) {
    if (problem?.kind !== 'outage') continue
    const model = requests.find((it) => it.problem?.message === problem.message)?.model
    // The details in brackets may differ every time.
    const cause = problem.message.split(' (', 1)[0] as string
    // Under `on_error` the rule acts, and its own words give the cause.
    if (!action && conversation.isFirst(cause, folderFor(model)))
      notices.push(
        say(
          language,
          `model rules are off: ${problem.message}. Local rules still apply.`,
          `模型规则暂时不可用，本地规则仍然生效。原因：${problem.message}`,
        ),
      )
  }
}

/** Tells the user about rules that could not do their work. */
export function tellAboutRules(delivery: Delivery, { trace }: Decision): void {
  tellAboutOutages(delivery, trace)
  if (trace.unfinished && !isBeforeTool(delivery.event.hook_event_name))
    tell(
      delivery,
      `some rules were not tried on an event: ${trace.unfinished}`,
      `有一个事件没来得及用全部规则检查：${trace.unfinished}`,
    )
  for (const { rule, problem, action, run, shadow, outcome } of trace.rules) {
    if (problem?.kind === 'content' && !action && !shadow) {
      tell(
        delivery,
        `the rule ${rule} could not judge an event: ${problem.message}`,
        `规则 ${rule} 无法判断一个事件：${problem.message}`,
      )
    } else if (run?.failed && outcome === 'fired' && !action) {
      tell(
        delivery,
        `the program of the rule ${rule} failed:\n${run.output}`,
        `规则 ${rule} 的程序运行失败：\n${run.output}`,
        `failed ${rule}`,
      )
    }
  }
}

/** Who can be told something along with this outcome. */
function channelsOf(name: string, host: HostTraits, { action }: Outcome) {
  const deniesCall = action === 'deny' && isBeforeTool(name)
  // On Stop any word to the model keeps it going, and a blocked prompt reaches no model.
  const isBlocked = action === 'halt' || (action === 'deny' && name === 'UserPromptSubmit')
  const reachesModel = can(host, name, 'context') && !isStop(name) && !isBlocked
  const reachesUser = can(host, name, 'notice')
  const lacksNotices = reachesModel && !Object.values(host.can).some((list) => list.includes('notice'))
  const modelTellsUser = !reachesUser && (lacksNotices || deniesCall)
  return { deniesCall, isBlocked, reachesModel, reachesUser, modelTellsUser }
}

const withPlainLines = (text: string | undefined): string | undefined =>
  text && printable(text.replaceAll('\r\n', '\n'))

/**
 * Puts context and notices where the host will show them. What this event cannot carry is held for the next that can;
 * a host that can never show a notice has the model pass it on.
 */
export function deliver(delivery: Delivery, outcome: Outcome): Outcome {
  const { event, host, conversation } = delivery
  const { deniesCall, isBlocked, reachesModel, reachesUser, modelTellsUser } = channelsOf(
    event.hook_event_name,
    host,
    outcome,
  )

  const held = reachesModel || reachesUser ? conversation.take('held').slice(-MAX_HELD) : []
  const own = [...delivery.notices.splice(0), outcome.notice].map((text) => text && `xiangxin-hook: ${mask(text)}`)
  let notice = paragraphs(...held.map((it) => it.notice), ...own)
  let context = paragraphs(...held.map((it) => it.context), ...delivery.contexts, !isBlocked && outcome.context)
  let { reason } = outcome
  if (notice && modelTellsUser) {
    context = paragraphs(context, `Tell the user: ${notice}`)
    notice = undefined
  }
  if (deniesCall && !reachesModel) [reason, context] = [paragraphs(reason, context), undefined]

  const rest = { context: reachesModel ? undefined : context, notice: reachesUser ? undefined : notice }
  if (rest.context || rest.notice) attempt(() => conversation.add('held', rest))
  return {
    ...outcome,
    reason: withPlainLines(reason),
    context: reachesModel ? withPlainLines(context) : undefined,
    notice: reachesUser && notice ? printable(notice) : undefined,
  }
}

/** Adds news that came after `deliver` to its outcome, once in a conversation. */
export function withLateNotices(delivery: Delivery, outcome: Outcome, texts: string[]): Outcome {
  const { event, host, conversation, notices } = delivery
  const fresh = [...notices, ...texts.filter((text) => conversation.isFirst(text))]
  const notice = paragraphs(...fresh.map((text) => printable(`xiangxin-hook: ${mask(text)}`)))
  if (!notice) return outcome
  if (can(host, event.hook_event_name, 'notice')) return { ...outcome, notice: paragraphs(outcome.notice, notice) }
  attempt(() => conversation.add('held', { notice }))
  return outcome
}
