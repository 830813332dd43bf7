/** One command that a call would really run. */
export interface Command {
  /** Its bare name in lower case, however it was spelled: `/usr/bin/git` and `GIT.EXE` are `git`. */
  program: string
  /** Unquoted and expanded as far as known. An unknown part keeps its source text. */
  args: string[]
  cwd: string
  /** The program's file, if it was named by a path outside the system's folders. */
  path?: string
  /** The variables that the call sets or exports for it. */
  env?: Record<string, string>
  /** The wrappers that it runs under, outermost first. */
  via?: string[]
  /** It only starts another listed command, and `args` holds just its own options. */
  wrapper?: boolean
  /** It restates another listed command, as `vitest` does `npx vitest`, so an `allow` need not name it. */
  implied?: boolean
  /** Run by `sudo`, `ssh` or an unknown wrapper, or not fully known: no `allow` covers it. */
  indirect?: boolean
  /** Even in a read-only form it may change something, given what is on the disk. */
  mayChange?: boolean
  /** What it is aimed at can be thrown away: a local cluster, or a database for tests. */
  scratch?: boolean
  /** The Kubernetes context that it uses. */
  kubeContext?: string
  /** Text that it is known to get on stdin. */
  stdin?: string
  /** The script that it is written in, as `PATH:LINE`. */
  source?: string
  /** It is how one of the project's scripts starts another, so a rule that only names its program passes it over. */
  relays?: boolean
  /** In a vetted script, what it would cost rests on an unknown value, so built-in rules pass it over. */
  unsure?: boolean
}
