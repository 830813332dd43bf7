import * as v from 'valibot'
import { regexProblem } from '../../base/regex.ts'
import { readDocument } from '../../rules/validate/document.ts'

/** Archon's hook events, each with the field that its matcher is tried on. Some events ignore their matcher. */
export const MATCHED_FIELDS = {
  PreToolUse: 'tool_name',
  PostToolUse: 'tool_name',
  PostToolUseFailure: 'tool_name',
  PermissionRequest: 'tool_name',
  SubagentStart: 'agent_type',
  SubagentStop: 'agent_type',
  SessionStart: 'source',
  SessionEnd: 'reason',
  Notification: 'notification_type',
  PreCompact: 'trigger',
  Setup: 'trigger',
  Elicitation: 'mcp_server_name',
  ElicitationResult: 'mcp_server_name',
  ConfigChange: 'source',
  InstructionsLoaded: 'load_reason',
  UserPromptSubmit: undefined,
  Stop: undefined,
  TeammateIdle: undefined,
  TaskCompleted: undefined,
  WorktreeCreate: undefined,
  WorktreeRemove: undefined,
}

export type ArchonEvent = keyof typeof MATCHED_FIELDS

const Hook = v.strictObject({
  matcher: v.nullish(
    v.pipe(
      v.string(),
      v.check((matcher) => matcher === '*' || !regexProblem(matcher), 'not a valid regex'),
    ),
  ),
  response: v.record(v.string(), v.unknown()),
  timeout: v.optional(v.number()),
})

const Step = v.looseObject({
  id: v.string(),
  hooks: v.nullish(v.record(v.picklist(Object.keys(MATCHED_FIELDS) as ArchonEvent[]), v.array(Hook))),
  allowed_tools: v.nullish(v.array(v.string())),
  denied_tools: v.nullish(v.array(v.string())),
})

const Node = v.looseObject({ ...Step.entries, loop_group: v.optional(v.looseObject({ nodes: v.array(Step) })) })
const Workflow = v.looseObject({ name: v.optional(v.string()), nodes: v.array(Node) })

export type ArchonHook = v.InferOutput<typeof Hook>
export type ArchonNode = v.InferOutput<typeof Step>

/** A workflow's name and nodes. Throws a `Failure` that gives each problem's `source:line:column`. */
export function readWorkflow(text: string, source: string): { name?: string; nodes: ArchonNode[] } {
  const document = readDocument(text, source)
  const parsed = v.safeParse(Workflow, document.value)
  if (!parsed.success) {
    throw document.failure(
      parsed.issues.map((issue) => ({
        location: issue.path?.map(({ key }) => key as string) ?? [],
        message: `${v.getDotPath(issue) ?? 'not an Archon workflow'}: ${issue.message}`,
      })),
    )
  }
  const { name, nodes } = parsed.output
  return { name, nodes: nodes.flatMap((node) => [node, ...(node.loop_group?.nodes ?? [])]) }
}
