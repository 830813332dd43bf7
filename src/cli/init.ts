import { join } from 'node:path'
import { type JsonSchema, toJsonSchema } from '@valibot/to-json-schema'
import { Failure } from '../base/failure.ts'
import { assertInside, writeSettings } from '../install/settings-file.ts'
import { builtInPack, GUARD_PACK, PACK_NAMES } from '../rules/load/groups.ts'
import { ruleFilesIn } from '../rules/load/project.ts'
import { RuleFileSchema } from '../rules/validate/schema.ts'
import { defineCommand, type Given, toggle } from './command.ts'
import { currentMachine } from './install/machine.ts'
import { tabulated } from './terminal/table.ts'
import { print } from './terminal/text.ts'

const FLAGS = { user: toggle('write ~/.xiangxin/hooks.yaml, whose rules hold in every project, and turn the log on') }

const SCHEMA = 'hooks.schema.json'

const OFFERS = [
  ['confirm-outward', 'asks before a push, merge, deploy or message'],
  ['approve-readonly', 'skips the prompt for commands that only read'],
  ['approve-local', "skips it for tests, builds and local git, which run the project's own code"],
]

const LOG = 'log: ~/.xiangxin/log.jsonl # feeds `xiangxin-hook log`, `replay` and `tune`\n'

// A project's file is shared, and a log in it would wait for each teammate's trust.
const starter = (isUsers: boolean) => `# yaml-language-server: $schema=./${SCHEMA}
# After an edit, run \`xiangxin-hook check\` and \`xiangxin-hook test\`. Try a command with \`xiangxin-hook explain 'COMMAND'\`.

packs:
  - recommended # on by default: data loss, secrets, remote code, edits to this guard
${OFFERS.map(([name, effect]) => `  # - ${name} # ${effect}`).join('\n')}
${isUsers ? LOG : ''}
rules:
  # A local rule. It holds for edit tools, patches and shell commands alike.
  - id: no-hand-edits-to-lockfiles
    event: PreToolUse
    writes: ["**/package-lock.json", "**/Cargo.lock", "**/uv.lock"]
    then: deny
    shadow: true # it does not act yet; remove this line to enforce it
    message: Let the package manager update the lock file.
    examples:
      hit: ["sed -i s/1.0/2.0/ package-lock.json"]
      miss: ["cat package-lock.json"]

  # A rule judged by the model. It needs \`xiangxin-hook login\`, and in a project \`xiangxin-hook trust\`.
  # - id: outside-effects
  #   event: PreToolUse
  #   tools: Bash
  #   questions:
  #     outside: {type: noul, instructions: Does this command change something outside this machine?}
  #   when: not call.readonly and outside > 0.7
  #   then: ask
  #   message: "This may have outside effects ({{outside}})."

  # A definition of done. In a project it needs \`xiangxin-hook trust\`.
  # - id: tests-pass
  #   event: Stop
  #   writes: src/**
  #   run: [npm, test]
  #   when: run.failed
  #   then: deny
  #   message: "Tests fail:\\n{{run.output}}"
`

/** Editors offer these words, and still accept any other text. */
const offering = (words: string[]): JsonSchema => ({ anyOf: [{ enum: words }, { type: 'string', minLength: 1 }] })

/** The rule file's JSON Schema, with the names of the built-in packs and their rules. */
function editorSchema(): JsonSchema {
  const packs = PACK_NAMES.filter((name) => name !== GUARD_PACK)
  const rules = packs.flatMap((name) => builtInPack(name).rules.map(({ id }) => id))
  const offers: Record<string, JsonSchema> = { pack: offering(packs), disabled: offering([...packs, ...rules]) }
  return toJsonSchema(RuleFileSchema, {
    overrideAction: ({ valibotAction }) => ('title' in valibotAction ? offers[String(valibotAction.title)] : undefined),
  })
}

async function run(flags: Given<typeof FLAGS>): Promise<number> {
  const { home, root } = currentMachine()
  const base = flags.user ? home : root
  const [schema, file] = [SCHEMA, 'hooks.yaml'].map((name) => join(base, '.xiangxin', name)) as [string, string]
  if (base !== home) for (const path of [schema, file]) assertInside(root, path)
  const [existing] = ruleFilesIn(base)
  writeSettings(schema, `${JSON.stringify(editorSchema(), null, 2)}\n`, base !== home)
  if (existing) throw new Failure(`${existing} exists already and was left alone. ${SCHEMA} beside it is up to date.`)
  writeSettings(file, starter(base === home), base !== home)

  print(
    `Wrote ${file} and ${SCHEMA}.`,
    '',
    'These packs are off. To switch one on, remove the # before it in that file:',
  )
  print(...tabulated(OFFERS, { indent: 2 }), '')
  if (base !== home) print('After you switch on a pack that approves, run `xiangxin-hook trust`.')
  print('If you have not yet, run `xiangxin-hook install`.')
  return 0
}

export const command = defineCommand({
  summary: 'write a starter rule file',
  usage: ['init [--user]'],
  about: `Writes a short rule file, .xiangxin/hooks.yaml in the project root. Beside it
goes hooks.schema.json, for completion in editors. If a rule file exists, only
the schema is brought up to date.`,
  flags: FLAGS,
  agent: { asks: '' },
  run,
})
