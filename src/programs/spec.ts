import type { Disk, Environment } from '../base/world.ts'
import type { Change, ChangeDetails } from '../losses/change.ts'
import type { Command } from '../match/command.ts'
import type { CommandLine, Syntax } from '../match/command-line.ts'
import type { GlobScope } from '../match/path-glob.ts'
import type { Subject } from '../match/pattern.ts'
import type { Excerpt, LineFilter } from '../secrets/excerpt.ts'
import type { Step, TextFile } from '../tasks/step.ts'
import type { Arguments } from './arguments.ts'
import type { Value } from './value.ts'

/**
 * All that is known of one program, or of several that behave alike. A table's key lists their names.
 * Patterns here are command patterns without the program's name.
 */
export interface Spec extends Syntax {
  /** Other names that are read the same way, but are not surely this program, so they are never approved. */
  aliases?: string
  /** A name that it shares with other specs, for patterns such as `<sql>`. */
  family?: string
  /** The forms in which it changes nothing, runs nothing else and prints no secret. `true` means all. */
  readonly?: string[] | true
  /** The only options that those forms may have. A program with an option that writes or runs something needs this. */
  readonlyOptions?: string
  /** What must also hold of every read-only form: a pattern, and a check that no pattern can express. */
  readonlyOnly?: string
  readonlyIf?(line: Subject): boolean
  /** The indexes of the arguments that it never shows as files, though they may look like a secret file's name. */
  neverOpens?(line: CommandLine): number[]
  /** It shows no file but those that its spec reads, so that none of its other arguments needs a look. */
  hasNoOtherReads?: boolean
  /** A lone `--help` or `--version` is read-only. That goes without saying if it has read-only forms. */
  describesItself?: boolean
  /** Further forms in which it only shows help or what it would do. */
  previews?: string[]
  /** The forms in which it prints a credential, or one of its own folders. */
  printsSecret?: string[]
  printsFolder?: string[]
  files?: FileUse
  wraps?: Wrapper
  /** The forms in which some command may stand among its arguments, as in those of a program with no spec. */
  mayWrap?: string[]
  /** For what `files` and `wraps` cannot say. It takes their place. */
  follow?: Handler
  /** It can do harm, so it is worth finding among the arguments of an unknown wrapper. */
  consequential?: boolean
  /** Its words name tasks or scripts that a project defines, so knowing the program says little of them. */
  runsTasks?: boolean
  /** Whatever its arguments turn out to be, it only prints or compares them. */
  ignoresArguments?: boolean
  /** Notes on the command what it is aimed at, such as a cluster or a database. It runs before the rest. */
  target?(call: Call, shell: Shell): void
  /** The addresses that it contacts, beyond those that its handler notes. Only `call.reaches` asks for them. */
  addresses?(line: Subject): string[]
  installs?: Installer
  /** The files whose names it prints, for a command that deletes them. Nothing means that this form prints no names. */
  lists?(call: Call, shell: Shell): Value[] | undefined
  /** Where the commands run that it starts. Under `another root` they see another disk, but the scripts may be ours. */
  runsOn?: 'another machine' | 'another root'
  /** The language of the scripts that name it in their `#!` line. */
  language?: Language
  /** It takes messages for people, in which backticks are likely meant as Markdown. */
  takesProse?: boolean
  /** Whether the settings among its arguments become variables, as with `export`, and are not printed. */
  loadsSettings?(call: Call): boolean
  /** It only hands its input on, as in `export $(cat .env | xargs)`. That goes without saying if it `passes` files. */
  passesText?: boolean
  /** It makes a file or folder that is meant to be deleted, and prints its path. */
  makesTemporary?: boolean
  /** It takes time, so a loop that runs it starts no flood of processes. */
  waits?: boolean
  /** It fails in ordinary use, so what follows its `&&` may not run. */
  isTest?: boolean
  /** Whether this form only harms what its arguments or its folder pick out, so that it says little with those unknown. */
  harmsOnlyNamed?(args: string[]): boolean
}

/** For a program that is listed for one fact, and is otherwise as good as unknown. */
export const LITTLE_KNOWN: Spec = { mayWrap: [''] }

/** How a package manager adds packages to a project. */
export interface Installer {
  /** The words before the packages' names. */
  adds: RegExp
  /** The options of that subcommand that take a value. */
  options?: string
  /** The files that list what the project has already. */
  manifests?: string
}

/** Space-separated options; `true` means always. */
export type When = string | true

/** What a program does with its operands. Options are space-separated lists. */
export interface FileUse {
  /** The default is to read them; `attributes` changes no content; `in-out` reads the first and writes the rest. */
  operands?: 'write' | 'attributes' | 'empty' | 'delete' | 'none' | 'in-out'
  /** The first operand is a pattern, a program or a mode, unless one of these options is given. */
  lead?: string
  /** Options whose value is a file read, a file written, or shell text. */
  reads?: string
  writes?: string
  code?: string
  recursive?: When
  /** When a recursive read takes in hidden files. */
  hidden?: When
  /** When it takes in the files that git ignores. */
  ignored?: When
  /** Options whose values are globs for the only files to search, or for those to skip. */
  include?: string
  exclude?: string
  /** When the operands are also written. */
  inPlace?: When
  /** What its scripts then change in them. */
  edits?(script: string): Omit<Edit, 'path'>[]
  /** Whether even then it may show them, or write them elsewhere. */
  mayPrint?(call: Call): boolean
  decodes?: When
  /** When it shows nothing of the content. */
  quiet?: When
  /** Its output is all of its input, or some lines of it. */
  passes?: 'all' | 'lines'
  /** What it makes of lines, given its patterns or programs and its files, if that can be worked out. */
  filter?(call: Call, given: { leads: Value[]; files: Value[] }): LineFilter | undefined
  /** Follows its script: the leading operand, or else each argument and its input. */
  script?(script: Value, call: Call, shell: Shell): void
}

/** How a program starts another. Options are space-separated lists. */
export interface Wrapper {
  /** The subcommands that do so; `a+b` is a subcommand of two words. */
  verbs?: string
  /** How many operands come before the command. */
  skip?: number
  /** Options whose value is shell text, a directory to work in, or a file written. */
  code?: string
  chdir?: string
  writes?: string
  /** Options with which it runs nothing. */
  idle?: string
  /** Its operands are joined and given to a shell. */
  joins?: boolean
  /** Given no command, it starts a shell on its input. */
  shell?: boolean
  /** `NAME=value` words may stand before the command. */
  settings?: boolean
  /**
   * `indirect`: as another user or on another machine. `runner`: it does work of its own, such as installing.
   * `builtin`: in this very shell.
   */
  kind?: 'indirect' | 'runner' | 'builtin'
  /** Does what its `own` arguments say, and gives the shell in which the command runs. */
  enter?(own: Arguments, inner: Shell, outer: Shell): Shell
  /** The command, where that is more than the words from `start` on. */
  command?(own: Arguments, call: Call, start: number): Value[]
}

/** One command about to run. */
export interface Call extends Arguments {
  program: string
  /** Its entry in the effects. */
  command: Command
}

/** Works out what a program does, and gives its output if anything is known of it. */
export type Handler = (call: Call, shell: Shell) => Value | undefined

/** `perl` is also for Ruby and PHP, which run what is in backticks too. `code` is any other, or one that is not known. */
export type CodeLanguage = 'python' | 'javascript' | 'perl' | 'code'
export type Language = CodeLanguage | 'sh' | 'powershell' | 'cmd' | 'awk' | 'patch'

export interface ReadOptions {
  /** With all that is beneath it: to `search` through, or to `copy` as it is. */
  whole?: 'search' | 'copy'
  /** Only counted, hashed or tested, so that its content goes nowhere. */
  measured?: boolean
  /** What is read is an earlier version, so the file on disk says nothing of it. */
  fromHistory?: boolean
  /** Of what is beneath it, hidden files are passed over, or those that some globs do not or do name. */
  skipsHidden?: boolean
  skipsIgnored?: boolean
  include?: string[]
  exclude?: string[]
}

/** An `edit` leaves the rest of the content as it is, and a change of `attributes` all of it. */
export type WriteMode = 'append' | 'recursive' | 'edit' | 'attributes'

/** Text that a call puts in a file, in the place of `old` if there is any. */
export interface Edit {
  path: string
  text: string
  old?: string
  /**
   * `whole`: it is all that the file then holds. `first`, `all`: `old` is searched for, and may be part of a line.
   * `lines`: each line that holds `old` goes.
   */
  replaces?: 'whole' | 'first' | 'all' | 'lines'
  /** The id of the notebook cell that it replaces. */
  cell?: string
}

export interface RemoveOptions {
  recursive?: boolean
  /** It is only taken from its place. */
  moved?: boolean
  change?: ChangeDetails
}

/** A folder of a container that is kept outside it. */
export interface Mount {
  target: string
  /** For a bind mount, the folder on the machine that runs the container. */
  source?: string
  isVolume: boolean
  readOnly: boolean
}

export interface Container {
  mounts: Mount[]
  workdir?: string
  /** It runs on the same machine as the program that enters it. */
  isLocal: boolean
}

/** Where commands run. */
export interface Locality {
  /** In a container, or on another machine. */
  isRemote: boolean
  /** On this machine, or in a container on it. */
  isLocal: boolean
  /** The program that led there ran on this machine. */
  startedHere?: boolean
  hasOtherRoot?: boolean
  /** With the working directory on the machine that runs it. */
  container?: Container & { outerFolder: string }
}

/** How the shell of an inner command differs from its wrapper's. */
export interface Inner {
  via?: string
  indirect?: boolean
  implied?: boolean
  stdin?: Value
  container?: Container
  /** Directories to change to, in turn. */
  cd?: Value[]
  env?: [string, Value][]
  /** `$0`, and `$1` onward. */
  name?: Value
  args?: Value[]
  /** What it changes, such as the directory, stays changed. */
  shared?: boolean
}

/** What a handler can ask of the interpreter, and tell it. */
export interface Shell {
  readonly place: GlobScope
  /** This machine's disk, as it is before the call. */
  readonly disk: Disk
  readonly machine: Locality
  /** The wrappers that the command runs under, and the commands of the call so far. */
  readonly via: string[]
  readonly commands: readonly Command[]
  readonly cwd: string
  /** The environment that the call starts with. */
  readonly environment: Environment
  readonly stdin: Value
  /** A variable's value as far as known; and only if this call has set it. */
  variable(name: string): Value
  assigned(name: string): Value | undefined
  /** The same, but not what was set outside the container or machine that the command runs in. */
  assignedHere(name: string): Value | undefined
  /** All the variables, as `env` would list them. */
  variables(): Excerpt[]
  assign(name: string, value: Value): void
  /** The word with a leading `~` replaced, for a program that does so itself. */
  withHome(word: Value): Value

  /** Where a name leads, through mounts and links, and whether that is on this disk and as yet unchanged by the call. */
  locate(name: string): { path: string; isHere: boolean; isWritten: boolean }
  read(file: Value, options?: ReadOptions): Value
  /** Reads those of the words that name secrets, for a program whose other arguments need not be files. */
  readSecrets(words: Value[]): Value[]
  /** What a file or stream holds, if this call put it there. */
  supplied(file: Value): Value | undefined
  /** The files that a glob matches, with those that this call has made; nothing if they are too many. */
  matching(glob: Value): Value[] | undefined
  write(file: Value, content?: Value, how?: WriteMode, change?: ChangeDetails): void
  /** Notes a write that changes these texts in a file. */
  edit(file: Value, edits: Omit<Edit, 'path'>[]): void
  remove(file: Value, how?: RemoveOptions): void
  /** Notes something that bears on unsaved work, and is neither a write nor a delete. */
  note(change: Change): void
  /** Notes that one path is now a copy of another, or a link that leads to `linkedTo`. */
  copied(from: string, to: string, linkedTo?: string): void

  contact(address: Value): void
  send(...data: Value[]): void

  exec(argv: Value[]): Value
  run(code: Value, language?: Language): Value
  runFile(file: Value, args: Value[], language?: Language): Value | undefined
  /** A text file as the call would find it, and the files whose content a value is. */
  open(path: string): TextFile | undefined
  filesIn(value: Value): TextFile[]
  runStep(step: Step): Value
  /** Lists a command without following it. */
  list(command: Command): void
  /** Notes that a command only starts scripts of the project. */
  relays(command: Command): void
  /** Notes that something runs, or happens, which cannot be followed. */
  runUnknown(code?: Value): void
  /** Notes that processes are started without bound. */
  floods(): void
  /** Whether the script being followed is committed and unchanged, or installed. This may start git, so ask it last. */
  isVetted(): boolean
  /** Follows what stands at a position in that script's text, so that a stop can name its line. */
  at(position: number, follow: (shell: Shell) => Value | undefined): Value
  inner(changes: Inner): Shell
}
