// Programs that change or delete the files that they are given.

import { absolute } from '../base/paths.ts'
import { followReversedDiff } from './lists.ts'
import type { Call, FileUse, Handler, Shell, Spec } from './spec.ts'
import { known, type Value, withText } from './value.ts'

/** The value of an operand such as `if=FILE`. */
function keyed({ args }: Call, shell: Shell, key: string): Value | undefined {
  const arg = args.findLast(({ text }) => text.startsWith(key))
  return arg && shell.withHome(withText(arg, arg.text.slice(key.length)))
}

const dd: Handler = (call, shell) => {
  const source = keyed(call, shell, 'if=')
  const target = keyed(call, shell, 'of=')
  const content = source ? shell.read(source) : shell.stdin
  if (target) shell.write(target, content)
  return target ? known('') : content
}

const tee: Handler = (call, shell) => {
  for (const file of call.operands) shell.write(file, shell.stdin, call.has('-a') ? 'append' : undefined)
  return shell.stdin
}

const mkdir: Handler = ({ operands }, shell) => {
  for (const folder of operands)
    if (!shell.disk.isFolder(absolute(folder.text, shell.cwd)))
      shell.write(folder, undefined, 'edit', { kind: 'mkdir' })
  return known('')
}

const rmdir: Handler = (call, shell) => {
  const isCmdRecursive = call.operands.some(({ text }) => /^\/\/?s$/i.test(text))
  for (const folder of call.operands)
    shell.remove(folder, isCmdRecursive ? { recursive: true } : { change: { kind: 'prune' } })
  return known('')
}

const patch: Handler = (call, shell) => {
  const [target, file = call.values('-i')[0]] = call.operands
  if (call.has('--dry-run')) return undefined
  followReversedDiff(call, shell)
  const text = file ? shell.read(file) : shell.stdin
  if (target) shell.write(target, undefined, 'edit')
  else shell.run(text, 'patch')
  return undefined
}

const editorScript: FileUse['script'] = (script, _, shell) => {
  for (const [, code, file = ''] of script.text.matchAll(/^[+:]?(?:(?:sil\w* |[%r] ?|w )?!(.+)|wq?!? (\S+))/gm)) {
    if (code) shell.run(withText(script, code))
    else shell.write(shell.withHome(withText(script, file)))
  }
}

export const files = (): Record<string, Spec> => ({
  rm: {
    aliases: 'grm srm trash trash-put',
    options: '-r/-R/--recursive -f/--force',
    abbreviates: true,
    files: { operands: 'delete', recursive: '-r' },
  },
  mkdir: { options: '-m/--mode=', follow: mkdir },
  'touch mkfifo fallocate': { options: '-m -l= -d= -t= -r/--reference=', files: { operands: 'write' } },
  'tee sponge': { options: '-a/--append', follow: tee },
  'rimraf del-cli': { files: { operands: 'delete', recursive: true } },
  unlink: { files: { operands: 'delete' } },
  rmdir: { follow: rmdir },
  'shred wipe': { options: '-n/--iterations= -s/--size=', files: { operands: 'delete', recursive: '-r' } },
  truncate: { options: '-s/--size= -r/--reference=', files: { operands: 'empty' } },
  // `-x` and its like are modes here.
  'chmod chattr': {
    options: '--reference= -R/--recursive',
    files: { operands: 'attributes', lead: '--reference -r -w -x -i -a', recursive: '-R' },
  },
  'chown chgrp chflags': {
    options: '--reference= -R/--recursive',
    files: { operands: 'attributes', lead: '--reference', recursive: '-R' },
  },
  setfacl: { options: '-m= -x= -R/--recursive', files: { operands: 'write', recursive: '-R' } },
  'dd gdd dcfldd': { follow: dd },
  patch: { options: '-p= -i/--input= -o/--output= -d= -F=', follow: patch },
  'apply_patch applypatch': { follow: ({ args }, shell) => void shell.run(args[0] ?? shell.stdin, 'patch') },
  'vi vim nvim ex ed': { options: '-c= --cmd= -u= -S=', files: { inPlace: true, script: editorScript } },
  'nano emacs pico micro sudoedit dos2unix': { files: { inPlace: true } },
  'sd rename': { files: { lead: '', inPlace: true } },
  gofmt: { readonly: ['only:-l|-d|-s|-e'], files: { inPlace: '-w' } },
  'goimports gofumpt shfmt prettier': { options: '-w/--write', describesItself: true, files: { inPlace: '-w' } },
  'clang-format yapf autopep8': { options: '-i/--in-place', files: { inPlace: '-i' } },
  wipefs: { options: '-t= -a/--all -o/--offset=', files: { inPlace: '-a -o', quiet: true } },
  'mkfs mkfs.ext2 mkfs.ext3 mkfs.ext4 mkfs.xfs mkfs.btrfs mkfs.vfat mkfs.fat mkfs.exfat mkfs.ntfs mkfs.f2fs': {
    aliases: 'blkdiscard mkswap mke2fs',
    options: '-t= -L= -n= -b= -o=',
    files: { operands: 'write' },
  },
})
