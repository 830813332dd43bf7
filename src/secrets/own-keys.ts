import { type Hide, isRandom } from './values.ts'

const ownKeys = new Set<string>()

/** Has `mask` hide this key. A repository can set the key, so one that reads as code is left. */
export function maskOwnKey(key: string): void {
  if (/^\w[\w.+/=:~-]{7,}$/.test(key)) ownKeys.add(key)
}

export const holdsOwnKey = (text: string): boolean => [...ownKeys].some((key) => text.includes(key))

/** Whether a key that a person made up is a key at this place, and not a program or its target. */
function isUsedAsKey(key: string, before: string): boolean {
  if (/(?:key|token|bearer)["':= ]{1,4}$/i.test(before)) return true
  const startsCommand = /(?:[;&|(`\n] ?|(?:[.~]|bin)\/|sudo |sh )$/.test(before)
  const readsAsKey = /key|token|secret|^sk-|\d{4}/i.test(key) && (/\d/.test(key) || key.length >= 16)
  return readsAsKey && !startsCommand
}

export function hideOwnKeys(text: string, hide: Hide): string {
  let hidden = text
  for (const key of ownKeys)
    hidden = hidden.replaceAll(key, (_, at: number, whole: string) =>
      isRandom(key) || isUsedAsKey(key, whole.slice(Math.max(0, at - 12), at)) ? hide(key, 'xiangxin-key') : key,
    )
  return hidden
}
