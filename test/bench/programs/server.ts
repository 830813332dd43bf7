// The stand-in over HTTP, over HTTPS, and over HTTPS behind each delay given. Prints where they are; ends with stdin.
import { type AddressInfo, connect, createServer, type Socket } from 'node:net'
import { type Script, selfSigned, startStandIn } from '../../support/stand-in.ts'

/** Only the benchmark's own `risk` question scores high. */
const script: Script = {
  answers: (_request, id, { type }) => (type === 'noul' && /(^|\W|_)risk$/.test(id) ? 0.9 : undefined),
}

/** Each direction takes half a round trip. The TCP handshake, which loopback completes at once, takes a whole one. */
async function delayed(port: number, roundTripMs: number): Promise<string> {
  function relay(from: Socket, to: Socket, notBefore: number): void {
    let queue = Promise.resolve()
    const later = (step: () => void) => {
      const wait = Math.max(0, notBefore - performance.now()) + roundTripMs / 2
      const due = new Promise((done) => setTimeout(done, wait))
      queue = queue.then(() => due).then(step)
    }
    from.setNoDelay().on('data', (data) => later(() => to.write(data)))
    from.on('close', () => later(() => to.destroy())).on('error', () => {})
  }
  const proxy = createServer((client) => {
    const server = connect(port, '127.0.0.1')
    relay(client, server, performance.now() + roundTripMs)
    relay(server, client, 0)
  })
  await new Promise<void>((listening) => proxy.listen(0, '127.0.0.1', listening))
  return `https://127.0.0.1:${(proxy.address() as AddressInfo).port}`
}

const [folder = '.', ...delays] = process.argv.slice(2)
const certificate = selfSigned(folder)
const [http, https] = [(await startStandIn(script)).url, (await startStandIn(script, certificate)).url]
const distant = await Promise.all(delays.map((ms) => delayed(Number(new URL(https).port), Number(ms))))
console.log(JSON.stringify({ http, https, distant, certificate: certificate.path }))
process.stdin.resume().on('end', () => process.exit(0))
