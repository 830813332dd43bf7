import { join } from 'node:path'
import { cachedPackage } from '../../build/tools.ts'

const VERSION = '2.4.5'

/** The guard that we compare with. */
export const PEER = `cc-safety-net ${VERSION}`

export const peerScript = (): string => join(cachedPackage('cc-safety-net', VERSION), 'dist/bin/cc-safety-net.js')
