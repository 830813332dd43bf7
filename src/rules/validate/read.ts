import { readFileSync, statSync } from 'node:fs'
import { Failure, messageOf } from '../../base/failure.ts'

/** A rule file that does not load. The message gives the place and the cause. */
export class ConfigError extends Failure {
  override name = 'ConfigError'
}

const MAX_BYTES = 2_000_000

/** A rule file's text. A repository could make it a pipe or a device, which would never end. */
export function readRuleFile(path: string): string {
  try {
    const stats = statSync(path)
    if (!stats.isFile()) throw new Error('it is not a regular file')
    if (stats.size > MAX_BYTES) throw new Error(`it is past the limit of ${MAX_BYTES / 1e6} MB`)
    return readFileSync(path, 'utf8')
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT'
    throw new ConfigError(`${path}: cannot be read: ${isMissing ? 'there is no such file' : messageOf(error)}`)
  }
}
