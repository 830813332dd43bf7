// Preloaded into the Node build, this makes Linux behave as macOS does in the ways that have misled the hook.
import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'

const { existsSync, readdirSync } = fs
const LINKS = ['/etc', '/var']
const key = (name) => name.normalize().toLowerCase()

/** A name finds its file in any case and Unicode form, and `/private` holds what Linux has at the top. */
function onLinux(path) {
  if (typeof path !== 'string' || path[0] !== '/' || existsSync(path)) return path
  const names = path.replace(/^\/private(?=\/|$)/, '').split('/')
  const find = (folder, name) =>
    (existsSync(`${folder}/`) && readdirSync(`${folder}/`).find((each) => key(each) === key(name))) || name
  return names.reduce((folder, name) => `${folder}/${find(folder, name)}`) || '/'
}

function wrap(name, adjust = (result) => result) {
  const real = fs[name]
  fs[name] = Object.assign((path, ...rest) => adjust(real(onLinux(path), ...rest), path), real)
}

/** Setting an older modification time pulls the birth time back too. */
const aged = (stats) => stats && Object.assign(stats, { birthtimeMs: Math.min(stats.mtimeMs, stats.birthtimeMs) })

if (process.platform !== 'darwin') {
  Object.defineProperty(process, 'platform', { value: 'darwin' })
  for (const name of ['existsSync', 'readdirSync', 'readFileSync', 'openSync']) wrap(name)
  wrap('statSync', aged)
  wrap('lstatSync', (stats, path) =>
    LINKS.includes(path) ? Object.assign(stats, { isSymbolicLink: () => true }) : aged(stats),
  )
  const { readlinkSync } = fs
  fs.readlinkSync = (path, ...rest) => (LINKS.includes(path) ? `private${path}` : readlinkSync(onLinux(path), ...rest))
  syncBuiltinESMExports()
}
