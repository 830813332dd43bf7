import { proveClaims } from './claims.ts'
import { qwen } from './hosts/qwen.ts'
import { proveProtection } from './protection.ts'

proveClaims(qwen)
proveProtection(qwen)
