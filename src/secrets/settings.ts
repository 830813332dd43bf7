// Which files are settings, by their names. What such a file holds decides whether reading it shows a secret.
import { baseName } from '../base/paths.ts'
import { among } from '../base/table.ts'

const MIXED_ENDINGS = `/.aws/config /.kube/config /kubeconfig /.docker/config.json /.npmrc /.pypirc /.my.cnf /.s3cfg /.boto
  /gradle.properties /.m2/settings.xml /.terraformrc /.dbt/profiles.yml /wp-config.php`
const EXTENSIONS = `json jsonc json5 yaml yml toml ini cfg conf cnf config properties xml plist tfvars hcl vars local
  xcconfig bak backup orig old`
const OTHERS = `package.json package-lock.json pnpm-lock.yaml tsconfig.json .gitignore .gitattributes .DS_Store`

/** A file of `NAME=value` lines. */
export function isEnvFile(path: string): boolean {
  const name = baseName(path)
  return name.startsWith('.env') || name.endsWith('.env') || name.startsWith('.dev.vars')
}

/** Whether a file among the `<secrets>` holds plain settings too, unlike a key or a store of passwords. */
export const mixesSettings = (path: string): boolean =>
  isEnvFile(path) || MIXED_ENDINGS.split(/\s+/).some((ending) => path.endsWith(ending))

/** Whether a PEM file holds only what is there to be handed out. */
export function isPublicPem(text: string): boolean {
  const labels = text.match(/-----BEGIN .*/g) ?? []
  return (
    labels.length > 0 && labels.every((label) => /CERTIFICATE|PUBLIC KEY/.test(label) && !label.includes('PRIVATE'))
  )
}

/** Whether a name is that of a file in which someone may have put a token. */
export function isConfigName(name: string): boolean {
  if (among(OTHERS, name)) return false
  const dot = name.lastIndexOf('.')
  if (dot === 0 || (dot > 0 && among(EXTENSIONS, name.slice(dot + 1)))) return true
  const stem = (dot < 0 ? name : name.slice(0, dot)).toLowerCase()
  return ['config', 'settings', 'secret', 'secrets', 'credentials', 'token', 'keys', 'local', 'env'].some((word) =>
    stem.endsWith(word),
  )
}
