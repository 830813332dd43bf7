/** One result of `doctor`. Both `fail` and `todo` leave something unprotected; `todo` is a step that only the user can take. */
export interface Finding {
  level: 'ok' | 'note' | 'todo' | 'fail'
  text: string
  fix?: string
}

const at =
  (level: Finding['level']) =>
  (text: string, fix?: string): Finding => ({ level, text, fix })

export const ok = at('ok')
export const note = at('note')
export const todo = at('todo')
export const fail = at('fail')

/** Whether no finding leaves anything unprotected. */
export const allProtected = (findings: Finding[]): boolean =>
  findings.every(({ level }) => level === 'ok' || level === 'note')
