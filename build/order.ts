// A hook's start is mostly the first touch of memory pages, so what ordinary calls use is laid out together.
import { join } from 'node:path'
import { compile, MODES } from './compile.ts'
import { run, scratch, scratchHome, write } from './tools.ts'

const RULES = `log: log.jsonl
rules: [{event: PreToolUse, writes: "db/**", when: not call.readonly, then: deny}]`

const shell = (command: string) => ({ tool_name: 'Bash', tool_input: { command } })

/** The commonest first. They are only judged. */
const CALLS = [
  shell('git status --short'),
  shell('cd src && npm test 2>&1 | tail -5'),
  shell('grep -rn "a b" . | head; mkdir -p out && cp src/a.ts out/'),
  { tool_name: 'Read', tool_input: { file_path: 'src/a.ts' } },
  { tool_name: 'Edit', tool_input: { file_path: 'src/a.ts', old_string: 'a', new_string: 'b' } },
  { tool_name: 'Write', tool_input: { file_path: 'src/b.ts', content: 'b' } },
  shell('git add -A && git commit -m "$(cat <<END\nA\nEND\n)"'),
]

/** Compiles the hook twice: once to record what sample calls use, and then in that order. */
export function compileInOrder(entry: string, outfile: string): void {
  const folder = scratch()
  const recorder = join(folder, 'recorder.exe')
  compile(entry, recorder, [...MODES.native, '--aot-record-order'])
  const { home, project, env } = scratchHome()
  write(join(home, '.xiangxin/hooks.yaml'), RULES)
  write(join(project, 'src/a.ts'), 'a\n')
  write(join(project, 'package.json'), '{"scripts": {"test": "vitest run"}}')
  const record = (call: object, name: string): string => {
    const input = JSON.stringify({ hook_event_name: 'PreToolUse', session_id: 'sample', cwd: project, ...call })
    run(recorder, ['claude-code'], { input, env: { ...env, BUN_AOT_ORDER_OUT: join(folder, name) } })
    return join(folder, name)
  }
  // A turn's start also parses the rule file and takes a checkpoint, which ordinary calls do not.
  record({ hook_event_name: 'UserPromptSubmit', prompt: 'Go.' }, 'prompt')
  record(shell('touch a'), 'first')
  const orders = CALLS.map((call, index) => `--aot-order=${record(call, String(index))}`)
  compile(entry, outfile, [...MODES.native, ...orders])
}
