// Control characters other than tab and newline, and the marks that reorder text.
const UNPRINTABLE = /[^\t\n\x20-\x7e\xa0-\u2027\u202f-\u2065\u206a-\uffff]/g

/** Text from an event or a repository, made safe for a terminal. */
export const printable = (text: string): string =>
  text.replace(UNPRINTABLE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`)

/** A long text's two ends, since what matters may be at either. */
export function truncateMiddle(text: string, head: number, tail: number): string {
  return text.length <= head + tail
    ? text
    : `${text.slice(0, head)}\n[… the middle is left out …]\n${text.slice(-tail)}`.toWellFormed()
}
