import type { CliCommand } from './command.ts'

/** Every command but the hook itself, in the order of the help. */
export const COMMANDS: Record<string, () => Promise<{ command: CliCommand }>> = {
  audit: () => import('./audit/command.ts'),
  install: () => import('./install/install.ts'),
  uninstall: () => import('./install/uninstall.ts'),
  doctor: () => import('./install/doctor.ts'),
  init: () => import('./init.ts'),
  login: () => import('./login.ts'),
  why: () => import('./stops/why.ts'),
  exempt: () => import('./stops/exempt.ts'),
  report: () => import('./report/command.ts'),
  rules: () => import('./rules/command.ts'),
  explain: () => import('./explain/command.ts'),
  check: () => import('./check/command.ts'),
  test: () => import('./test/command.ts'),
  undo: () => import('./undo/command.ts'),
  trust: () => import('./trust.ts'),
  approve: () => import('./approve.ts'),
  pause: () => import('./pause.ts'),
  log: () => import('./log/command.ts'),
  replay: () => import('./replay/command.ts'),
  tune: () => import('./tune/command.ts'),
  review: () => import('./review/command.ts'),
  import: () => import('./import/command.ts'),
  completions: () => import('./completions.ts'),
}

export const allCommands = (): Promise<(CliCommand & { name: string })[]> =>
  Promise.all(Object.entries(COMMANDS).map(async ([name, load]) => ({ name, ...(await load()).command })))
