// Programs that show or change the state of this machine, and the agents that run on it.

import { type CommandLine, operandsIn } from '../match/command-line.ts'
import { GUARD } from './names.ts'
import type { Spec } from './spec.ts'
import { LITTLE_KNOWN } from './spec.ts'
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
    readonly: ['!-E !*environ*'],
    readonlyIf: showsNoEnvironment,
  },
  tree: { readonly: ['!-o|-R'] },
  file: { readonly: ['!-C|--compile'] },
  man: { readonly: ['!*/* only:'] },
  kill: { target: processTarget },
  'stop-process spps': { ...LITTLE_KNOWN, target: processTarget },
  'pkill killall service say logger open code': {},
  systemctl: { readonly: ['status|is-*|list-* !-H|--host'], consequential: true },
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
  ss: { readonly: ['!-K|--kill|-D|--diag'] },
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
