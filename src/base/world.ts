export type Environment = Record<string, string | undefined>

/** Where a call happens. All paths are absolute. */
export interface Place {
  cwd: string
  /** The project root. */
  root: string
  home: string
}

/** As Node's `Dirent`, which the library's users may have no types for. */
export interface FolderEntry {
  name: string
  isFile(): boolean
  isDirectory(): boolean
}

/** All that the reading of a call may learn of the disk. What cannot be looked at is taken not to be there. */
export interface Disk {
  exists(path: string): boolean
  isFile(path: string): boolean
  isFolder(path: string): boolean
  /** The start of a text file. */
  readText(path: string, maxBytes?: number): string | undefined
  /** Where an anchored path leads through symbolic links: those on disk and the `planned` ones. */
  physical(path: string, place: Place, planned: Map<string, string>, followLast: boolean): string
  /** The files that an anchored shell glob matches, or nothing if it spans too many to tell. */
  expandGlob(pattern: string, count: (entries: number) => void): string[] | undefined
  /** Visits what is beneath a folder, nearest first. Gives whether it got to the end, within `limit` entries. */
  walk(folder: string, visit: (path: string, entry: FolderEntry) => 'enter' | 'skip' | 'stop', limit?: number): boolean
  /** The top folder of the checkout around a folder. */
  checkoutRoot(folder: string): string | undefined
  /** The rest ask git, so an ordinary call must not need them. A committed file has no changes since. */
  isCommitted(path: string): boolean
  isTracked(path: string): boolean
  isIgnored(path: string): boolean
  namesRef(folder: string, name: string): boolean
  remoteAddresses(folder: string): string[]
  /** The lines that `git branch` prints for the branches that are merged into a commit. */
  branchLines(folder: string, mergedInto: string): string[] | undefined
}

/** What matching a call needs from the machine. It is passed in, so that the engine itself touches nothing. */
export interface World {
  env: Environment
  disk: Disk
  /** The globs behind a named set of files, such as `secrets`. */
  fileSet(name: string): string[]
}
