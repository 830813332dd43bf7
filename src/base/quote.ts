/** Any text as one word of a POSIX shell command, in which nothing is expanded. */
export const singleQuoted = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`

/** The same for a command that a person is shown, where a plain name needs no quotes. */
export const shellWord = (text: string): string => (/^[\p{L}\d_.-]+$/u.test(text) ? text : singleQuoted(text))
