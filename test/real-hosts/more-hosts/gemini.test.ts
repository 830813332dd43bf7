import { proveClaims } from './claims.ts'
import { gemini } from './hosts/gemini.ts'
import { proveProtection } from './protection.ts'

proveClaims(gemini)
proveProtection(gemini)
