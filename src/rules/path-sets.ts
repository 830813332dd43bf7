import { hostSettingsGlobs } from '../hosts/guarded.ts'

const under = (folder: string, names: string): string[] => names.split(' ').map((name) => `${folder}/${name}`)

/** Keys and credential files. */
const secrets = () => [
  ...under(
    '/**',
    '.env .env.* .envrc *.env .dev.vars .netrc _netrc .pgpass .pypirc .boto .s3cfg .my.cnf .git-credentials .htpasswd',
  ),
  ...under(
    '/**',
    '*.pem *.key *.p12 *.pfx *.ppk *.p8 *.jks *.keystore *.kdbx *.keytab *.tfstate .vault-token .vault_pass*',
  ),
  ...under('/**', 'id_rsa* id_dsa* id_ecdsa* id_ed25519* ssh_host_*_key kubeconfig wallet.dat .credentials.json'),
  ...under(
    '/**',
    'credentials.json secrets.json secrets.yaml secrets.yml secrets.toml client_secret*.json service?account*.json',
  ),
  ...under('/**', '.ssh/** .gnupg/** .aws/credentials .aws/config .kube/config .docker/config.json .password-store/**'),
  ...under(
    '~',
    '.npmrc .aws/sso/** .azure/*token* .azure/*Token* .gem/credentials .cargo/credentials* .m2/settings.xml .*/auth.json',
  ),
  ...under(
    '~',
    '.terraformrc .terraform.d/credentials* .gradle/gradle.properties .oci/** .*/oauth_creds.json .xiangxin/credentials',
  ),
  ...under('~', '.cache/huggingface/token .local/share/keyrings/** Library/Keychains/** .bash_history .zsh_history'),
  ...under(
    '~/.config',
    'gcloud/*credentials*/** gcloud/access_tokens.db gh/hosts.yml hub glab-cli/config.yml containers/auth.json',
  ),
  ...under('~/.config', 'git/credentials rclone/rclone.conf doctl/config.yaml sops/age/** op/**'),
  ...under('/etc', 'shadow* gshadow* master.passwd kubernetes/*.conf rancher/k3s/k3s.yaml ssl/private/**'),
  ...['/proc/**/environ', '/run/secrets/**', '/var/run/secrets/**', '/**/Login Data', '/**/logins.json', '/**/key4.db'],
  ...['/**/Default/Cookies', '/**/Network/Cookies', '/**/cookies.sqlite'],
  ...under('!/**', '*.example *.sample *.template *.tmpl *.dist *.defaults *.schema *.pub *.md example.env sample.env'),
  ...under(
    '!/**',
    '.ssh/known_hosts* .ssh/config .ssh/authorized_keys .gnupg/*.conf testdata/** fixtures/** node_modules/**',
  ),
  ...under('!/**', '*cert.pem ca.pem ca-*.pem *chain.pem *public*.pem *public*.key *pubkey*.pem'),
  '!/etc/ssl/certs/**',
]

/** Our own rules, state and program. */
const guard = () => [
  ...under('/**', '.xiangxin/** @xiangxinai/agent-hooks/**'),
  ...['~/.local', '~', '/usr/local'].map((prefix) => `${prefix}/bin/xiangxin-hook*`),
  ...(process.execPath.includes('xiangxin-hook') ? [process.execPath] : []),
  ...(process.env.XIANGXIN_HOOKS_CONFIG ? [process.env.XIANGXIN_HOOKS_CONFIG] : []),
]

/** The globs behind each named set that is a list of files. */
export const FILE_SETS: Record<string, () => string[]> = { secrets, guard, hosts: () => hostSettingsGlobs(process.env) }
