// Bringing back a branch, a tag or a stash, while git still has its commit.
import { attempt } from '../base/files.ts'
import { stashesAt } from '../git/refs.ts'
import { type Git, resolve } from '../git/run.ts'
import type { KeptRef } from './records.ts'

export const shortRef = (ref: string): string => ref.replace(/^refs\/(heads\/|tags\/)?/, '')

const besideOf = ({ ref, id }: KeptRef): string => `${ref === 'HEAD' ? 'refs/heads/detached' : ref}-${id.slice(0, 7)}`

/** The refs whose commits are neither where they were, nor where an undo would put them. */
export function changedRefs(refs: KeptRef[], git: Git): KeptRef[] {
  return refs.filter((kept) => {
    const { repository, ref, id } = kept
    if (ref !== 'refs/stash') return [ref, besideOf(kept)].every((name) => resolve(git, repository, name) !== id)
    return !attempt(() => stashesAt(git, repository))?.includes(id)
  })
}

/** Gives the ref that now holds the commit. One that exists is never moved, so its old commit gets a ref beside it. */
export function putRefBack(kept: KeptRef, git: Git): string {
  const { repository, ref, id } = kept
  if (ref === 'refs/stash') {
    git(repository, ['update-ref', '--create-reflog', '-m', 'restored by xiangxin-hook undo', ref, id])
    return ref
  }
  const name = ref === 'HEAD' || resolve(git, repository, ref) ? besideOf(kept) : ref
  git(repository, ['update-ref', name, id, ''])
  return name
}
