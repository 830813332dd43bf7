import { proveClaims } from './claims.ts'
import { kimi } from './hosts/kimi.ts'
import { proveProtection } from './protection.ts'

proveClaims(kimi)
proveProtection(kimi)
