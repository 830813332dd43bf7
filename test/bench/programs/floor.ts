// The least that any hook must do.
import { readFileSync, writeSync } from 'node:fs'

writeSync(1, JSON.stringify(JSON.parse(readFileSync(0, 'utf8'))))
