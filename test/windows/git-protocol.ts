/** Fixed, since the hook gives git almost no environment. The tests have a network of their own. */
export const GIT_RELAY_PORT = 9418

export interface GitCall {
  args: string[]
  cwd: string
  env: Record<string, string | undefined>
  /** In base64, like `stdout`. */
  stdin: string
}

export interface GitAnswer {
  status: number
  stdout: string
  stderr: string
}
