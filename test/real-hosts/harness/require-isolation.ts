import { networkInterfaces } from 'node:os'

if (Object.keys(networkInterfaces()).join() !== 'lo')
  throw new Error('Real hosts run only in a loopback-only network namespace: use `npm run test:hosts`.')
