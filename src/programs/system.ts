// Programs that show or change the state of this machine, and the agents that run on it.

import { type CommandLine, operandsIn } from '../match/command-line.ts'
import { GUARD } from './index.ts'
import { LITTLE_KNOWN, type Spec } from './spec.ts'
import { processTarget } from './targets/processes.ts'

/** In the old style, an `e` among the letters shows each process's environment. */
const showsNoEnvironment = (line: CommandLine): boolean =>
  operandsIn(line).every(({ text }) => /^([\d,]+|[auxwfj]+)$/.test(text)) &&
  !line.options.some(({ names, cluster }) => cluster && /^-.*x/.test(names[0] ?? '') && names[0]?.includes('e'))

const NETWORK_OBJECT = 'a|addr|address|r|route|link|neigh|rule'

export const system = (): Record<string, Spec> => ({
  'uname id groups tty uptime users w who locale getconf nproc sw_vers uuidgen free vm_stat vmstat': { readonly: true },
  'lsblk lscpu lsof lspci lsusb netstat pgrep pidof zipinfo': { readonly: true },
  'cal col expr factor numfmt seq tsort': { readonly: true },
  ps: {
    options: '-p= -o= -u= -U= -C= -t= -g= --sort= --ppid= --pid=',
    readonly: ['!*environ*'],
    readonlyOptions: '-p -o -u -U -C -t -g -a -A -c -e -f -l -m -r -w -x --sort --ppid --pid --forest --no-headers',
    readonlyIf: showsNoEnvironment,
  },
  tree: { readonly: ['only:-a|-d|-f|-h|-i|-p|-s|-C|-D|-F|-I|-L|-P|--dirsfirst|--gitignore|--noreport|--prune'] },
  file: { readonly: ['only:-b|-i|-I|-L|--brief|--mime*'] },
  man: { readonly: ['!*/* only:'] },
  kill: { target: processTarget },
  'stop-process spps': { ...LITTLE_KNOWN, target: processTarget },
  'pkill killall service say logger open code': {},
  systemctl: {
    options: '--user --no-pager',
    readonly: ['status|is-*|list-* only:-a|-l|-n|-q|-t|--all|--full|--quiet|--type|--state|--failed|--user|--no-pager'],
    consequential: true,
  },
  launchctl: { readonly: ['list'] },
  journalctl: {
    readonly: [
      'only:-u|--unit|-n|--lines|-f|--follow|-b|--boot|-e|-x|-r|-k|-p|-o|-g|-t|--since|--until|--no-pager|--user|--disk-usage',
    ],
  },
  dmesg: { readonly: ['only:-T|-H|-l|--level|-k|-x|-t'] },
  ip: {
    readonly: [`${NETWORK_OBJECT} $`, `${NETWORK_OBJECT} show|list|get`],
    readonlyOnly: 'only:-4|-6|-s|-j',
    mayWrap: ['netns|vrf exec'],
  },
  ifconfig: { readonly: ['$ only:-a', '* $ only:'] },
  ss: { readonly: ['only:-a|-l|-n|-p|-s|-t|-u|-x|-4|-6|-H'] },
  'nvidia-smi': { readonly: ['$ only:-L|-q|--query-gpu|--format'] },
  sysctl: { readonly: ['!*=* only:-a|-n'] },
  crontab: { readonly: ['-l $ only:'], consequential: true },
  mount: { readonly: ['$ only:'] },
  hostname: { readonly: ['$ only:-f|-s|-i|-I|-d'] },
  'shutdown iptables': { consequential: true },
  apt: { readonly: ['list|show|search|policy only:--installed|--upgradable|-a'] },
  'apt-cache': { readonly: ['show|search|policy|depends|rdepends|madison only:'] },
  dpkg: { readonly: ['-l|-L|-s|-S|--list|--listfiles|--status|--search only:'] },
  'apt-get dnf yum apk pacman snap': {},
  security: { printsSecret: ['find-*-password -w|-g', 'dump-keychain', 'export'] },
  'secret-tool': { printsSecret: ['lookup|search'] },

  // A server's command line often holds its token.
  claude: { describesItself: true, printsSecret: ['^mcp ^list|get'], mayWrap: [''] },
  [GUARD]: { options: '-c/--config= --profile=', consequential: true },
})
