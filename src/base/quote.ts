/** Any text as one word of a POSIX shell command, in which nothing is expanded. */
export const singleQuoted = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`
