// Values that have a secret's form but guard nothing. They are masked like any other, but raise no alarm.
import { isRandom } from './values.ts'

/** The passwords of tests and tutorials. */
export const isSamplePassword = (value: string): boolean =>
  /^(?:hunter2|(?:my|new|old|wrong|bad)?[_-]?(?:p[a@]ss(?:w[o0]rd)?|s[e3]cr[e3]t)|admin|root|postgres|guest|foo|bar|abc|123)[\d!]*$/i.test(
    value,
  ) ||
  (isSampleKey(value) && !isRandom(value))

/** A key that says it is made up, or that repeats or counts instead of being random. */
export const isSampleKey = (value: string): boolean =>
  /example|sample|dummy|fake|placeholder|change.?me|your|redacted|(?<![a-z]|k_)test|xxxx|abcdef(?:g|12)|123456|(.)\1{7}/i.test(
    value,
  )

const isLocalHost = (host: string): boolean =>
  /^(?:[\w-]+|127\.[\d.]+|0\.0\.0\.0|\[::1\]|host\.docker\.internal|.*\.(?:localhost|test|example|invalid)|(?:.*\.)?example\.\w+)$/.test(
    host,
  )

export const URL_WITH_PASSWORD = /:\/\/[^\s:/@"']{0,100}:([^\s/"'`[\]]{1,200})@([\w.-]+|\[[\da-f:]+\])/g

/** A made-up password for a server on this machine, or in a container beside it. */
export const isLocalLogin = (password: string, host: string): boolean => isLocalHost(host) && !isRandom(password)

/** A text without its logins to localhost and its quoted sample passwords. */
export const withoutSamples = (text: string): string =>
  text
    .replace(URL_WITH_PASSWORD, (url, password, host) =>
      isLocalLogin(password, host) && (isSamplePassword(password) || /^(?:localhost|127\.|\[)/.test(host))
        ? `://${host}`
        : url,
    )
    .replace(/(pass(?:w(?:or)?d)?["']? ?[:=] ?["'])([^\s"']{1,40})/gi, (all, lead, value) =>
      isSamplePassword(value) ? lead : all,
    )
