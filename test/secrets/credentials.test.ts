import { describe, expect, test } from 'vitest'
import { credentialsIn, isSecretName, showsSecret } from '../../src/secrets/credentials.ts'

// Made-up values, put together here so that secret scanners pass over this file.
const KEY = 'q7Lm2Xv9Rt4Kp8Zw3Nc6Hb1Jd5Fg0SyA'
const HEX = '9f86d081884c7d659a2feaa0c55ad015'
const GITHUB = `ghp_${'a1B2c3D4e5'.repeat(3)}F6g7H8`
const BEGIN = `-----BEGIN RSA ${'PRIVATE'} KEY-----`
const words = (text: string) => text.split(/\s+/)

describe('isSecretName', () => {
  test.each(
    words(`GITHUB_TOKEN api_key apiKey x-api-key _authToken PGPASSWORD DB_PW dbPass SECRET_KEY_BASE DATABASE_URL
      SENTRY_DSN AZURE_PAT MNEMONIC SSHPASS client-key-data AWS_ACCESS_KEY_ID`),
  )('%s is one', (name) => expect(isSecretName(name)).toBe(true))

  test.each(
    words(`PATH PWD OLDPWD key PORT MAX_TOKENS TOKENIZERS_PARALLELISM SSH_AUTH_SOCK NEXT_PUBLIC_KEY CACHE_KEY sortKey
      TOKEN_FILE GOOGLE_APPLICATION_CREDENTIALS AUTHOR BYPASS`),
  )('%s is none', (name) => expect(isSecretName(name)).toBe(false))
})

describe('showsSecret', () => {
  test.each([
    'API_KEY=fake-0000-not-real',
    'TOKEN=fake',
    'export DB_PW=hunter2',
    '# OLD_TOKEN=abc',
    'PASSWORD=1234',
    'PASSWORD="two words"',
    'TOKEN=${X:-abc123}',
    '  "password": "swordfish",',
    'aws_secret_access_key = abc',
    'CONFIG={"token":"abc123def"}',
    '"host": "db", "password": "swordfish"',
    `API_KEY= # was ${GITHUB}`,
    'DATABASE_URL=postgres://app:swordfish@db.acme.io/app',
    'https://bob:swordfish@github.com',
    `DATABASE_URL=postgres://app:${KEY}@localhost/app`,
    `SENTRY_DSN=https://${HEX}@sentry.io/1`,
    'MNEMONIC="ripple oven canyon letter orbit mango spoil tiger velvet wagon youth zebra"',
    '//registry.npmjs.org/:_authToken=abc',
    'machine acme.io login bob password hunter2',
    `ANYTHING=${KEY}`,
    `ANYTHING=${HEX}`,
    `CLIENT_ID=${GITHUB}`,
    BEGIN,
    `MIIE${KEY}+/${KEY.slice(6)}`,
  ])('%s shows one', (line) => expect(showsSecret(line)).toBe(true))

  test.each([
    '',
    '# Put your API key here',
    'PORT=3000',
    'CORS_ORIGIN=http://localhost:5173',
    'use flake',
    '[default]',
    'region = eu-west-1',
    'API_KEY=',
    'API_KEY="" # ask the team',
    'API_KEY=your-key-here',
    'API_KEY=sk-...',
    'API_KEY=<key>',
    'TOKEN=${X}',
    'export TOKEN=$(gh auth token)',
    'token: ${{ secrets.TOKEN }}',
    '//registry.npmjs.org/:_authToken=${NPM_TOKEN}',
    'USE_AUTH=true',
    'TOKEN_EXPIRY=3600',
    'SSL_KEY=./certs/dev.key',
    'DATABASE_URL=postgres://postgres:postgres@localhost/app',
    'DATABASE_URL=postgres://app:${PASSWORD}@db.acme.io/app',
    'DATABASE_URL=file:./dev.db',
    'REDIS_URL=redis://cache:6379',
    `COMMIT_SHA=${HEX}`,
  ])('%s shows none', (line) => expect(showsSecret(line)).toBe(false))
})

describe('credentialsIn', () => {
  test.each([
    ['github-token', `const k = "${GITHUB}"`],
    ['aws-key', `id = AKIA${'Q7LM2XV9RT4KP8ZW'}`],
    ['api-key', `Stripe("sk_${'live'}_${KEY}")`],
    ['api-key', `const apiKey: string = '${HEX}'`],
    ['token', `{"client_secret": "${KEY}"}`],
    ['token', `MAPS_KEY=${KEY}`],
    ['password', 'url = "postgres://app:swordfish@db.acme.io/app"'],
    ['private-key', `${BEGIN}\nMIIE${KEY}${KEY}\n`],
  ])('%s in %s', (kind, text) => expect(credentialsIn(text)).toEqual([kind]))

  test.each([
    'login(password="hunter2")',
    'postgres://postgres:postgres@localhost',
    'postgres://app:swordfish@db:5432/app',
    'https://user:password@acme.io, https://bob:swordfish@example.com',
    'const url = `postgres://app:${password}@db.acme.io`',
    `AKIA${'IOSFODNN7EXAMPLE'} aws_secret_access_key = wJalrXUtnFEMI/K7MDENG/bPxRfiCY${'EXAMPLEKEY'}`,
    `ghp_${'x'.repeat(36)} ghp_${'1234567890'.repeat(4)} sk-test-0000`,
    `${BEGIN}\n...\n`,
    `"js-tokens": { "integrity": "sha512-${KEY}${KEY}==" }`,
    `{ key: '${HEX}', publicKey: '${KEY}', nextPageToken: '${KEY}' }`,
    'const token = createHmacSha256Base64UrlToken',
  ])('none in %s', (text) => expect(credentialsIn(text)).toEqual([]))
})
