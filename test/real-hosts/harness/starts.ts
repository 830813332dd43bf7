import { chmodSync, renameSync } from 'node:fs'
import { installedBinary } from '../../support/installed.ts'
import type { Scratch } from './scratch.ts'

/** Puts a recorder in front of the installed program. The result gives the event of each start so far. */
export function countStarts(box: Scratch, binary = installedBinary(box)): () => string[] {
  const log = box.write('~/starts', '')
  renameSync(binary, box.path('~/real-hook'))
  const script = `#!/bin/bash\n[[ $* == *--serve ]] && exec '${box.path('~/real-hook')}' "$@"\nevent=$(cat)\necho "$event" >> '${log}'\nexec '${box.path('~/real-hook')}' "$@" <<< "$event"\n`
  chmodSync(box.write(binary, script), 0o755)
  const names = () => box.read(log).matchAll(/"(?:hook_event_name|hookName)": ?"([\w.]+)"/g)
  return () => [...names()].map(([, name = '']) => name)
}
