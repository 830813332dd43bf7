import { UsageError } from '../base/failure.ts'
import { defineCommand, valued } from './command.ts'
import { completeLine } from './complete-line.ts'

/** Each script hands the line to this program, and offers file names if it has no answer. */
const SCRIPTS: Record<string, string> = {
  bash: `_xiangxin_hook() {
  COMPREPLY=($(xiangxin-hook completions --line="\${COMP_WORDS[*]:0:COMP_CWORD+1}" 2>/dev/null))
}
complete -o default -F _xiangxin_hook xiangxin-hook`,
  zsh: `_xiangxin_hook() {
  local -a found=($(xiangxin-hook completions --line="\${words[1,CURRENT]}" 2>/dev/null))
  compadd -a found || _files
}
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit; }
compdef _xiangxin_hook xiangxin-hook`,
  fish: `function __xiangxin_hook
  xiangxin-hook completions --line=(commandline -cp | string collect) 2>/dev/null | string match '*'
  or __fish_complete_path (commandline -ct)
end
complete -c xiangxin-hook -f -a '(__xiangxin_hook)'`,
}

export const command = defineCommand({
  summary: 'print a script that lets your shell complete these commands',
  usage: [`completions ${Object.keys(SCRIPTS).join('|')}`],
  about: `Tab then completes commands, options, hosts, packs, rule ids and stop ids.
Add the line for your shell to its start-up file:

  ~/.bashrc                    eval "$(xiangxin-hook completions bash)"
  ~/.zshrc                     eval "$(xiangxin-hook completions zsh)"
  ~/.config/fish/config.fish   xiangxin-hook completions fish | source`,
  flags: { line: valued('TEXT', 'print the words that complete this line, as the scripts do') },
  operands: 1,
  agent: 'may',
  async run({ line }, [shell = '']) {
    if (line !== undefined) for (const word of await completeLine(line)) console.log(word)
    else if (Object.hasOwn(SCRIPTS, shell)) console.log(SCRIPTS[shell])
    else throw new UsageError(`name one of these shells: ${Object.keys(SCRIPTS).join(', ')}`)
    return 0
  },
})
