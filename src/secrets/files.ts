// Where secrets are kept, as path globs.
const listed = (names: string): string[] => names.replaceAll('\n  ', ' ').split(' ')

const under = (folder: string, names: string): string[] => listed(names).map((name) => `${folder}/${name}`)

/** One glob for many names, which a path elsewhere rules out all at once. */
const anyOf = (start: string, names: string): string => `${start}{${listed(names)}}`

const SECRET_NAMES = `.env .env.* .envrc *.env .dev.vars .netrc _netrc .pgpass .pypirc .boto .s3cfg .my.cnf .git-credentials
  .htpasswd *.pem *.key *.p12 *.pfx *.ppk *.p8 *.jks *.keystore *.kdbx *.keytab *.tfstate *.tfstate.backup .vault-token
  .vault_pass* id_rsa* id_dsa* id_ecdsa* id_ed25519* ssh_host_*_key kubeconfig wallet.dat .credentials.json
  credentials.json secrets.json secrets.yaml secrets.yml secrets.toml client_secret*.json service?account*.json
  serviceAccount*.json firebase-adminsdk*.json wp-config.php logins.json key4.db cookies.sqlite Default/Cookies Network/Cookies
  .ssh/** .gnupg/** .aws/credentials .aws/config .kube/config .docker/config.json .password-store/**`
const HOME_SECRETS = `npmrc aws/sso/** azure/*token* azure/*Token* gem/credentials cargo/credentials* m2/settings.xml
  */auth.json */oauth_creds.json terraformrc terraform.d/credentials* gradle/gradle.properties oci/** xiangxin/credentials
  xiangxin/backups/** xiangxin/undo/** hermes/profiles/*/auth.json
  cache/huggingface/token local/share/keyrings/** *_history kube/*.yaml fly/config.yml databrickscfg dbt/profiles.yml
  snowsql/config electrum/wallets/** ethereum/keystore/** pi/agent/auth.json local/share/opencode/auth.json
  aliyun/config.json alibabacloud/credentials* tccli/*.credential tencentcloud/credentials hcloud/config.json
  huaweicloud/credentials volcengine/config.json volc/config volc/credentials bce/credentials go-bcecli/credentials
  ucloud/credential.json jdc/config qshell/account* s/access.yaml ossutilconfig obsutilconfig tosutilconfig cos.yaml
  cos.conf passwd-ossfs passwd-cosfs passwd-s3fs bluemix/config.json mc/config.json wrangler/config/* cloudflared/*.json
  railway/config.json netlify/config.json supabase/access-token local/share/com.vercel.cli/auth.json
  modal.toml kaggle/kaggle.json huggingface/token sentryclirc pg_service.conf`
const CONFIG_SECRETS = `gcloud/*credentials*/** gcloud/access_tokens.db gh/hosts.yml hub glab-cli/config.yml op/**
  containers/auth.json git/credentials rclone/rclone.conf doctl/config.yaml sops/age/** stripe/config.toml solana/id.json
  hcloud/cli.toml scw/config.yaml linode-cli openstack/clouds.yaml .wrangler/config/* netlify/config.json argocd/config
  configstore/firebase-tools.json github-copilot/apps.json github-copilot/hosts.json`
const SYSTEM_SECRETS =
  'shadow* gshadow* master.passwd kubernetes/*.conf rancher/k3s/k3s.yaml ssl/private/** wireguard/**'
const NO_SECRETS = `*.example *.sample *.template *.tmpl *.dist *.defaults *.schema *.pub *.md example.env sample.env
  .ssh/known_hosts* .ssh/config .ssh/authorized_keys .gnupg/*.conf testdata/** fixtures/** node_modules/**
  *cert.pem ca.pem ca-*.pem *chain.pem *public*.pem *public*.key *pubkey*.pem`

/** Where macOS and Windows put what Linux keeps in `~/.config`. */
const APPLICATION_SECRETS = `sops/age/** gcloud/*credentials*/** gcloud/access_tokens.db GitHub?CLI/hosts.yml
  glab-cli/config.yml doctl/config.yaml rclone/rclone.conf hermes/auth.json hermes/profiles/*/auth.json postgresql/pgpass.conf
  Microsoft/Credentials/** Microsoft/UserSecrets/** com.vercel.cli/auth.json`

/** Keys and credential files. */
export const secretGlobs = (): string[] => [
  ...under('/**', SECRET_NAMES),
  anyOf('~/.', HOME_SECRETS),
  anyOf('~/.config/', CONFIG_SECRETS),
  ...['~/Library/Application Support/', '~/AppData/*/'].map((folder) => anyOf(folder, APPLICATION_SECRETS)),
  ...['/etc/', '/private/etc/'].map((folder) => anyOf(folder, SYSTEM_SECRETS)),
  ...['/proc/**/{environ,mem}', '/run/secrets/**', '/var/run/secrets/**', '/**/Login Data', '~/Library/Keychains/**'],
  ...under('!/**', NO_SECRETS),
  '!/etc/ssl/certs/**',
]

/** Settings that often hold a token among other things. Reading one is never approved unseen. */
export const secretConfigGlobs = (): string[] =>
  under('/**', '.npmrc .yarnrc.yml .mcp.json mcp.json .claude.json settings.local.json *.tfvars .git/config')
