import { basename } from 'node:path'
import { type HookEvent, isAfterTool } from '../base/event.ts'
import { placeholdersIn } from '../rules/language/template.ts'
import type { Candidate } from './candidates.ts'
import type { Context } from './context.ts'
import { viewsPerFile } from './views.ts'

/** Words that only start the program or task after them. */
const LAUNCHER = /^(?:-.*|npx|npm|pnpm|yarn|bunx?|uvx?|poetry|bundle|python3?|run|exec)$/

/** Tools and tasks that work on the project, and read no event. */
const PROJECT_TOOLS = new Set(
  `test lint build typecheck type-check format fmt tsc vue-tsc eslint biome prettier vitest jest pytest mypy pyright ruff
  black flake8 gofmt golangci-lint rubocop rspec phpunit make mvn gradle gradlew git`.split(/\s+/),
)

/** Whether a program is known to do the same for every file of a patch. In doubt it is not. */
function ignoresFile(argv: string[]): boolean {
  if (placeholdersIn(argv).some(({ path }) => path[0] === 'call' && /^(?:matched|dirs|writes)$/.test(path[1] ?? '')))
    return true
  const [program = '', task = ''] = argv.filter((word) => !LAUNCHER.test(basename(word)))
  // These can also build and start a hook of the user's own.
  if (['go', 'cargo', 'dotnet'].includes(program)) return task !== '' && !argv.includes('run')
  return PROJECT_TOOLS.has(program.replace(/^(?:\.\/)?node_modules\/\.bin\//, ''))
}

/** The events that a check gets on stdin, one a run. Hook scripts expect a `file_path`, so a patch gives one a file. */
export function checkInputs(found: Candidate, context: Context): HookEvent[] {
  const { rule, event, selection } = found
  const pathOf = (it: HookEvent) => String(it.tool_input?.file_path)
  const files = viewsPerFile(found, context.place.cwd).map((view) => view.event)
  if (files[0] === event || ignoresFile(rule.run ?? [])) return [event]
  const selected = files.filter((it) => selection?.paths.includes(pathOf(it)))
  // Behind a symlink a file is selected by another name.
  const isComplete = selected.length > 0 && selected.length >= (selection?.paths.length ?? 0)
  const wanted = isComplete ? selected : files
  const present = isAfterTool(event.hook_event_name) ? wanted.filter((it) => context.exists(pathOf(it))) : wanted
  return present.length > 0 ? present : [event]
}
