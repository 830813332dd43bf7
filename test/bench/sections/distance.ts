import { twelveRules } from '../inputs.ts'
import { race } from '../race.ts'
import { ms, overLimit, table, times } from '../report.ts'
import { ROUND_TRIPS_MS, type Section, site } from '../stage.ts'

/** Checks against regression, by round trip. */
const MAX_WARM: Record<number, number> = { 30: 1.8, 150: 1.2 }
/** Enough for the relay to start and connect. */
const WARM_UP_ROUNDS = 4

/** A whole hook that asks a distant model, on a new connection and on the relay's. */
export const distance: Section = ({ servers, rounds }) => {
  function asking(name: string, rules: string) {
    const { hook, judged } = site(rules, { NODE_EXTRA_CA_CERTS: servers.certificate })
    return hook(name, judged())
  }
  const rows = ROUND_TRIPS_MS.map((roundTrip, index) => {
    const rules = twelveRules(servers.distant[index] as string)
    const [cold, warm] = [asking('a new connection', `relay: false\n${rules}`), asking('the relay', rules)]
    const of = race([cold, warm], rounds(25), WARM_UP_ROUNDS)
    const [coldMs, warmMs] = [of(cold).median, of(warm).median]
    const warmRatio = times(warmMs / roundTrip) + overLimit(warmMs / roundTrip, MAX_WARM[roundTrip])
    return [`${roundTrip} ms`, ms(coldMs), times(coldMs / roundTrip), ms(warmMs), warmRatio]
  })
  return table(['Round trip', 'New connection', 'Of the round trip', 'Through the relay', 'Of the round trip'], rows)
}
