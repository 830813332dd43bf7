import { resolve } from 'node:path'
import { type Fields, type HookEvent, isFields } from '../base/event.ts'
import { Failure } from '../base/failure.ts'
import { homeOf } from '../base/files.ts'
import { singleQuoted } from '../base/quote.ts'

interface Kind {
  /** The hosts' names for such a tool, in lower case, each between spaces. */
  tools: string
  aliases: string[]
  /** For each of Claude Code's argument names, the other hosts' names. */
  args?: Record<string, string>
  /** For a name that serves several kinds. */
  only?(input: Fields): unknown
}

const SHELL = { command: 'cmd' }
const TYPED = { command: 'chars input data' }
const FILE = { file_path: 'path filePath absolute_path target_file notebook_path' }
const SEARCH = {
  path: 'dir_path target_directory paths',
  pattern: 'glob_pattern query',
  glob: 'include include_pattern file_glob',
}
const typed = (input: Fields) => input.chars || input.input || input.data

/** The tools of every host. The first kind that fits counts. */
const KINDS: Kind[] = [
  {
    tools:
      ' bash shell sh exec_command shell_command local_shell container.exec terminal run_shell_command run_terminal_cmd runcommand ',
    aliases: ['Bash'],
    args: SHELL,
  },
  { tools: ' powershell pwsh ', aliases: ['Bash', 'PowerShell'], args: SHELL },
  { tools: ' monitor ', aliases: ['Bash'], only: (input) => input.command },
  // What is typed into a running process may be a command. Without any text, these tools only poll.
  { tools: ' write_stdin write_bash process process_manage ', aliases: ['Bash'], args: TYPED, only: typed },
  { tools: ' write_powershell ', aliases: ['Bash', 'PowerShell'], args: TYPED, only: typed },
  {
    tools: ' read read_file readfile readmediafile view view_image zoom_image notebookread ',
    aliases: ['Read'],
    args: FILE,
  },
  { tools: ' str_replace_editor ', aliases: ['Read'], args: FILE, only: (input) => input.command === 'view' },
  {
    tools: ' write write_file writefile create ',
    aliases: ['Write'],
    args: { ...FILE, content: 'file_text contents' },
  },
  {
    tools: ' str_replace_editor ',
    aliases: ['Write'],
    args: { ...FILE, content: 'file_text' },
    only: (input) => input.command === 'create',
  },
  { tools: ' apply_patch applypatch ', aliases: ['Write', 'Edit'], args: { patch: 'patchText command input' } },
  {
    tools: ' patch ',
    aliases: ['Write', 'Edit'],
    args: { patch: 'patchText' },
    only: (input) => (input.mode ? input.mode === 'patch' : !input.path),
  },
  {
    tools:
      ' edit multiedit notebookedit notebook_edit edit_file replace strreplace strreplacefile str_replace str_replace_editor patch ',
    aliases: ['Edit'],
    args: {
      ...FILE,
      old_string: 'old_str oldString oldText',
      new_string: 'new_str newString newText new_source insert_text',
      replace_all: 'replaceAll allow_multiple',
    },
  },
  { tools: ' delete delete_file ', aliases: ['Delete'], args: FILE },
  { tools: ' glob find list ls list_dir list_directory ', aliases: ['Glob'], args: SEARCH },
  { tools: ' search_files ', aliases: ['Glob'], args: SEARCH, only: (input) => input.target === 'files' },
  { tools: ' grep rg grep_search grep_files search_file_content search_files ', aliases: ['Grep'], args: SEARCH },
  { tools: ' webfetch web_fetch fetchurl web_extract browser_navigate ', aliases: ['WebFetch'], args: { url: 'urls' } },
  {
    tools: ' websearch web_search searchweb google_web_search ',
    aliases: ['WebSearch'],
    args: { query: 'queries search_term' },
  },
  {
    tools:
      ' agent task spawn_agent collaborationspawn_agent delegate_task delegate_to_agent invoke_agent subagent agentswarm create_sub_session write_agent ',
    aliases: ['Agent'],
    args: { prompt: 'message goal tasks task objective prompt_template', subagent_type: 'agent_type agent_name' },
  },
  { tools: ' run_code execute_code browser_exec js_repl ', aliases: ['RunCode'] },
  { tools: ' exec ', aliases: ['RunCode'], args: { code: 'source' }, only: (input) => input.source },
  { tools: ' skill activate_skill skill_view ', aliases: ['Skill'], args: { skill: 'name' } },
]

function kindOf(tool: string, input: Fields): Kind | undefined {
  // Users name their own delegation tools, after the pattern `subagent_codex`.
  const name = ` ${tool.toLowerCase().replace(/^subagent_.*/, 'subagent')} `
  if (tool.includes(' ')) return undefined
  return KINDS.find((kind) => kind.tools.includes(name) && (!kind.only || kind.only(input)))
}

/** Claude Code's `mcp__server__tool` for a name that joins the two with `separator`. Every split is a candidate. */
function mcpSplits(name: string, separator: string): string[] {
  const words = name.length > 200 ? [] : name.split(separator)
  return words
    .slice(1)
    .map((_, at) => `mcp__${words.slice(0, at + 1).join(separator)}__${words.slice(at + 1).join(separator)}`)
}

/** For a host that gives MCP tools no prefix: takes a tool that we do not know for one, if its name allows. */
export function withMcpAliases(event: HookEvent | undefined, separator: string): HookEvent | undefined {
  if (!event?.tool_name || event.tool_aliases?.[0] !== event.tool_name) return event
  const splits = mcpSplits(event.tool_name, separator)
  return splits.length > 0 ? { ...event, tool_aliases: splits } : event
}

/** Claude Code's `mcp__server__tool` for an MCP tool that a host names otherwise. */
function mcpNames({ tool_name: tool = '', mcp_context: context, mcp_server_name: server }: HookEvent): string[] {
  if (isFields(context)) return [`mcp__${context.server_name}__${context.tool_name}`]
  // Cursor names the server in only one of a call's two events, and the first alias identifies the call.
  if (tool.startsWith('MCP:')) return ['unknown', server || []].flat().map((name) => `mcp__${name}__${tool.slice(4)}`)
  return /^mcp_[^_]/.test(tool) ? mcpSplits(tool.slice(4), '_') : []
}

/** The names under which a call carries one of Claude Code's arguments. */
const spellings = (name: string, kind: Kind | undefined, input: Fields): string[] =>
  [name, ...(kind?.args?.[name]?.split(' ') ?? [])].filter((key) => input[key] != null)

/** One word of a POSIX shell command. */
export const posixWord = (word: string): string => (/^[\w@%+:,./-]+$/.test(word) ? word : singleQuoted(word))

/** The script of an argument list such as `bash -lc SCRIPT`. */
const scriptOf = (argv: unknown[]): unknown =>
  argv.length === 3 && /(^|\/)(ba|z|da)?sh$/.test(String(argv[0])) && /^-l?c$/.test(String(argv[1])) && argv[2]

/** Claude Code's arguments are never lists. Several values become JSON, which no pattern for one value approves. */
function single(name: string, value: unknown): unknown {
  if (!Array.isArray(value)) return value
  if (name === 'command') return scriptOf(value) || value.map((word) => posixWord(String(word))).join(' ')
  return value.length === 1 && typeof value[0] === 'string' ? value[0] : JSON.stringify(value)
}

function claudeArguments(tool: string, kind: Kind, input: Fields): Fields {
  const added: Fields = {}
  for (const name in kind.args) {
    const keys = spellings(name, kind, input)
    const values = keys.map((key) => single(name, input[key]))
    // We cannot know which of the two the tool will use, and the other may be a decoy.
    if (['command', 'file_path', 'patch'].includes(name) && new Set(values).size > 1)
      throw new Failure(`the ${tool} call gives different values for ${keys.join(' and ')}`)
    if (values.length > 0 && values[0] !== input[name]) added[name] = values[0]
  }
  return added
}

/** Follows a shell call into the directory that it names, without losing the one where the conversation is. */
function directories({ cwd, project_dir }: HookEvent, input: Fields): Partial<HookEvent> {
  const named = input.workdir || input.working_directory || input.dir_path || input.directory || input.cwd
  if (typeof named !== 'string') return {}
  const expanded = named.replace(/^~(?=$|[\\/])/, () => homeOf(process.env))
  return { cwd: resolve(cwd ?? '', expanded), project_dir: project_dir ?? cwd }
}

/** A free-form tool, such as a patch, takes bare text. */
function asFields(input: unknown): Fields {
  if (isFields(input)) return input
  return input == null ? {} : { input }
}

/**
 * Adds `tool_aliases` and Claude Code's argument names, so that one rule reads every host's tools.
 * An event that has its aliases is left as it is. Throws a `Failure` for a call that contradicts itself.
 */
export function withClaudeToolShape(event: HookEvent): HookEvent {
  const { tool_name: tool, tool_input: sent } = event
  if (typeof tool !== 'string' || event.tool_aliases) return event
  const input = asFields(sent)
  const mcp = mcpNames(event)
  const kind = mcp.length > 0 ? undefined : kindOf(tool, input)
  if (!kind) return { ...event, tool_input: input, tool_aliases: mcp.length > 0 ? mcp : [tool] }
  const added = claudeArguments(tool, kind, input)
  // The tool ignores a stray `patch`, which would otherwise stand for the whole call.
  const { patch, ...unpatched } = input
  const used = kind.args?.patch || patch === undefined ? input : unpatched
  return {
    ...event,
    ...(kind.aliases[0] === 'Bash' && directories(event, input)),
    tool_aliases: [...kind.aliases],
    tool_input: { ...used, ...added },
    ...((used !== input || Object.keys(added).length > 0) && { native_input: input }),
  }
}

/** The way back, for a rewrite: the call's whole input under the host's own names, with `changes` applied. */
export function nativeInput(event: HookEvent, changes: Fields): Fields {
  const input = { ...(event.native_input ?? event.tool_input) }
  const kind = kindOf(event.tool_name ?? '', input)
  for (const [name, value] of Object.entries(changes)) {
    const keys = spellings(name, kind, input)
    for (const key of keys.length > 0 ? keys : [name]) {
      const old = input[key]
      if (!Array.isArray(old) || Array.isArray(value) || !kind?.args?.[name]) input[key] = value
      else if (name !== 'command') input[key] = [value]
      else input[key] = [...(scriptOf(old) ? old.slice(0, 2) : ['sh', '-c']), value]
    }
  }
  return input
}
