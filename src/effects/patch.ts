/** One file of a multi-file patch. */
export interface PatchedFile {
  path: string
  change: 'add' | 'update' | 'delete'
  movedTo?: string
  added: string
  removed: string
}

export function parsePatch(_text: string): PatchedFile[] {
  return [] // PLACEHOLDER
}
