import type { Environment } from './world.ts'

export const USER_LANGUAGES = ['en', 'zh'] as const

/** The language of prompts, notices, `why` and `undo`. It travels with each event, since one process may serve many. */
export type UserLanguage = (typeof USER_LANGUAGES)[number]

export const languageOfLocale = (env: Environment): UserLanguage =>
  (env.LC_ALL || env.LC_MESSAGES || env.LANG)?.startsWith('zh') ? 'zh' : 'en'

/** One text for a person, written in both languages where it is used. */
export const say = (language: UserLanguage | undefined, english: string, chinese: string): string =>
  language === 'zh' ? chinese : english
