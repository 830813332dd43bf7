/*
 * The forms in which a program changes nothing, runs nothing else and prints no secret, separated by commas:
 *
 *   stash list|show   the first operands (`*` is a wildcard; `**` skips command groups, such as `compute instances`)
 *   $                 no operand follows
 *   -l|--list         an option that must be given
 *   !-o|--output      an option that must not be; `!secret*` is such an operand
 *   [-a|-b]           the only options that may be given, besides those that must be
 *
 * What follows `;` holds for every form. Programs that reach a host named in their arguments (curl, dig, ping) are
 * left out on purpose: a request can carry data away.
 */

/** Read-only whatever their arguments. */
export const ALWAYS_READONLY =
  ': b2sum basename bzcat cal cat cd cksum cmp col column comm cut df diff dirname dirs du echo egrep exit expand ' +
  'expr factor false fgrep fmt fold free getconf grep groups head hexdump id jobs join locale ls lsblk lscpu lsof ' +
  'lspci lsusb md5 md5sum netstat nl nproc numfmt od paste pgrep pidof popd pushd pwd readelf readlink realpath rev ' +
  'seq sha1sum sha224sum sha256sum sha384sum sha512sum shasum sleep stat strings sw_vers tac tail tr true tsort ' +
  'tty type uname unexpand uptime users vm_stat vmstat w wait wc whereis which who whoami xzcat zcat zgrep zipinfo ' +
  'dir findstr get-childitem get-command get-content get-date get-item get-location get-process get-service ' +
  'resolve-path select-string set-location test-path write-host write-output'

/** Read-only when asked only for their version or help, as is each program of `READONLY_FORMS`. */
export const SELF_DESCRIBING =
  'bash bun cc clang cmake curl deno dotnet gcc java javac make mysql node perl php psql pwsh python python3 ruby ' +
  'rustc sed sqlite3 tsc wget zsh eslint prettier ruff black mypy pytest poetry golangci-lint goreleaser'

const KUBECTL =
  'get|describe !-f, logs|top|explain|events|version|api-resources|api-versions, cluster-info $, auth can-i|whoami, ' +
  'rollout status|history, config current-context|get-contexts|get-clusters; ' +
  '!*secret*|*Secret* !--raw|--kubeconfig|--server|--log-file|--log-dir|--cache-dir|--profile*|--filename|-k'
const DOCKER =
  'ps|images|logs|version|info|stats|top|port|diff|events, system df|info, compose ps|ls|logs|images|top|version, ' +
  'container|image|volume|network|context|node|service|stack|plugin|buildx ls|list|ps|logs; !-H|--host|--config'
/** The shell runs a command that is quoted inside an array subscript. */
const NO_SUBSCRIPT = '!*[*$(*|*[*`*'
const PIP = 'list|show|freeze|check; !--log*|--python|-i|--index-url|--extra-index-url|-f|--find-links|--proxy'
const TERRAFORM =
  'version, providers $, state list, workspace list|show, fmt -check [-diff|-recursive|-no-color|-chdir]'
const GIT_LISTING = '-a|--all|-r|--remotes|-v|--verbose|--sort|--format|--color|--no-color|--column|-i|-n'
const GIT_FILTERS = '-l|--contains|--no-contains|--merged|--no-merged|--points-at'

export const READONLY_FORMS: Record<string, string> = {
  git:
    'status|log|diff|show|blame|annotate|shortlog|describe|grep|cherry|range-diff|whatchanged|version|ls-files|' +
    'ls-tree|cat-file|rev-parse|rev-list|merge-base|name-rev|show-ref|show-branch|for-each-ref|diff-tree|diff-files|' +
    'diff-index|check-ignore|check-attr|check-ref-format|count-objects|verify-pack, ' +
    `branch|tag $ [${GIT_LISTING}|--show-current], branch|tag ${GIT_FILTERS} [${GIT_LISTING}], ` +
    'remote $, remote get-url, remote show origin|upstream $, ls-remote $, ls-remote origin|upstream, ' +
    'stash|notes list|show, worktree list, submodule status|summary, sparse-checkout list, bisect log, ' +
    'reflog $, reflog show, lfs ls-files|status, symbolic-ref * $ [--short|-q|--quiet], ' +
    'help $ [], help * $ [], ' +
    'config *.* $ !*oken*|*ass*|*ecret*|*key|*Key|http*|credential*|url* [--get|--get-all|--global|--local|--bool]; ' +
    '!--output|--ext-diff|-O|--upload-pack|--exec|--exec-path|--config-env|--help|--filters|--no-exclude-standard|--no-index',
  gh:
    'status $, search, auth status !-t|--show-token, pr diff|checks, run watch, ' +
    'pr|issue|repo|run|workflow|release|gist|label|project|ruleset|cache|org list|ls|view|status, ' +
    'api * $ !graphql|*:/* [--jq|--paginate|--slurp|-i|--include|-t|--template|--silent], ' +
    'api * $ -X=GET|-X=get !graphql|*:/* [--jq|--paginate|--slurp]; !-w|--web|-R=*/*/*',
  glab: 'mr|issue|repo|ci|release|label list|view|diff|status; !-w|--web',
  hg: 'status|log|diff|annotate|summary|branches|tags|heads [-r|-l|-p|-v|--stat]',
  svn: 'status|log|diff|info|list|blame [-r|-l|-v|-c]',

  aws:
    's3 ls, logs tail|filter-log-events|get-log-events, sts get-caller-identity, configure list|list-profiles, ' +
    'iam get-role*|get-user*|get-policy*|get-group*, s3api get-bucket-*|head-*, * describe-*|list-*|wait; ' +
    '!describe-user-pool-client|describe-instance-attribute|describe-task-definition|list-functions !--endpoint-url',
  az: '** list|show $; !*key*|*secret*|*credential*|appsettings|connection-string|config|run-command',
  gcloud:
    '** list|describe|get-iam-policy !auth, auth list, config get|get-value, logging read, version; !*key*|*secret* !--flags-file',
  gsutil: 'ls|du|stat',
  kubectl: KUBECTL,
  oc: KUBECTL,
  helm: 'list|ls|history|version|search, repo|plugin|dependency list; !--kubeconfig|--kube-apiserver',
  docker: DOCKER,
  podman: DOCKER,
  'docker-compose': 'ps|ls|logs|images|top|version',
  terraform: TERRAFORM,
  tofu: TERRAFORM,

  go:
    'version|doc|list|vet|help, env !-w|-u|--w|--u, mod graph|why|verify; ' +
    '!-toolexec|--toolexec|-vettool|--vettool|-mod|--mod|-modfile|--modfile|-http|--http|-fix|--fix|-*flags|-compiler',
  gofmt: '[-l|-d|-s|-e]',
  cargo: 'version $, tree|metadata --locked|--frozen; !--config|-Z',
  rustup: 'show $, toolchain|target|component list',
  npm:
    'ls|list|ll|outdated|explain|why|root|prefix|search, view|info|show @* !*/*/*, view|info|show !*/*, ' +
    'audit $ !--fix, run|run-script $, pkg get; !*:* !--*registry|--userconfig|--globalconfig|--cache|--logs-dir|--*proxy',
  pnpm: 'ls|list|outdated|why|root; !--*registry',
  yarn: 'list|why|outdated; !--*registry',
  pip: PIP,
  pip3: PIP,
  uv: 'pip list|show|freeze|tree|check, python|tool list|dir; !-p|--python|--*index*',
  gem: 'list|contents; !-s|--source',
  brew: 'list|ls|leaves|outdated|deps|uses|desc, --prefix|--cellar $',
  apt: 'list|show|search|policy [--installed|--upgradable|-a]',
  'apt-cache': 'show|search|policy|depends|rdepends|madison []',
  dpkg: '-l|-L|-s|-S|--list|--listfiles|--status|--search []',
  systemctl: 'status|is-*|list-*; !-H|--host',
  launchctl: 'list',
  journalctl:
    '[-u|--unit|-n|--lines|-f|--follow|-b|--boot|-e|-x|-r|-k|-p|-o|-g|-t|--since|--until|--no-pager|--user|--disk-usage]',
  dmesg: '[-T|-H|-l|--level|-k|-x|-t]',
  ip: 'a|addr|address|r|route|link|neigh|rule $, a|addr|address|r|route|link|neigh|rule show|list|get; [-4|-6|-s|-j]',
  ifconfig: '$ [-a], * $ []',
  ss: '!-K|--kill|-D|--diag',
  ps: '$, aux|ax|axu|auxww|auxf $, -p|-o|-u|-C !e|e*w|e*x|a*e*|u*e|ue*|w*e*|x*e*; !-E',
  sysctl: '!*=* [-a|-n]',
  crontab: '-l $ []',
  mount: '$ []',
  hostname: '$ [-f|-s|-i|-I|-d]',
  date: '$ !-s|--set, +* $ !-s|--set, -d|--date * +* $ !-s|--set',
  printenv: 'PATH|HOME|USER|SHELL|PWD|LANG|TERM|TMPDIR|GOPATH|GOROOT|NODE_ENV|VIRTUAL_ENV $',
  test: NO_SUBSCRIPT,
  '[': NO_SUBSCRIPT,
  '[[': NO_SUBSCRIPT,
  printf: '!-v',
  set: '-e|-u|-x|-o $, -o pipefail|errexit|nounset $',

  find: '!-delete|-exec*|-ok*|-fprint*|-fls|-files0-from',
  fd: '!-x|-X|--exec|--exec-batch',
  rg: '!--pre|--hostname-bin',
  ag: '!--pager',
  tree: '!-o|-R',
  file: '!-C|--compile',
  sort: '!-o|--output|--compress-program',
  uniq: '$, * $',
  xxd: '$, * $',
  base64: '!-o|--output',
  jq: '!-f|--from-file|-L',
  yq: '!-i|--inplace|--in-place|-s|--split-exp*|--from-file',
  nm: '!--plugin',
  objdump: '!--plugin',
  man: '!*/* []',
  otool: '',
  eza: '',
  cloc: '[]',
  tokei: '',
  shellcheck: '',
  tar: '-t|--list !*:* [-f|--file|-v|-z|-j|-J], tf|tvf|tzf|tvzf|tzvf|tjf|tJf !*:* []',
  unzip: '-l|-t|-Z [-q|-v|-1]',
  gzip: '-l|-t|-c [-d|-v]',
  gunzip: '-l|-t|-c [-v]',
  'redis-cli': 'ping|info|dbsize|type|ttl|exists|PING|INFO|DBSIZE|TYPE|TTL|EXISTS [-p|-n]',
}

/** Verbs that end a run of command groups, so that `delete list` is no listing. */
export const CHANGING_VERBS =
  'abandon access activate add apply attach call cancel clear clone connect copy cp create delete deploy destroy ' +
  'detach disable enable execute export import install invoke kill login move mv patch promote publish purge remove ' +
  'reset resize restart restore resume revoke rm rollback rsync scp set ssh start stop submit suspend undelete ' +
  'unset update upgrade upload write'
