import { expect, test } from 'vitest'
import { checkout } from './checkout.ts'

const TOKEN = `ghp_${'a1B2c3D4e5'.repeat(3)}F6g7H8`

test('a credential is found among many new files, in a repository with no commit', async () => {
  const { stops, git, write } = checkout()
  git('update-ref -d HEAD')
  for (let at = 0; at < 600; at++) write(`app/${at}.js`, 'x\n')
  expect(await stops('git add -A && git commit -m first')).toBe('pass')
  write('zoo/client.js', `const token = '${TOKEN}'\n`)
  expect(await stops('git add -A && git commit -m first')).toBe('secrets-commit')
  expect(await stops('git add app && git commit -m first')).toBe('pass')
  git('add -A')
  expect(await stops('git commit -m first')).toBe('secrets-commit')
})

test('a new env file with a password is not added in bulk', async () => {
  const { stops, write, commit } = checkout()
  write('.env.example', 'DB_PASSWORD=horse7staple\n')
  write('web/.env', 'PORT=3000\nDB_PASSWORD=\n')
  expect(await stops('git add .')).toBe('pass')
  write('web/.env', 'PORT=3000\r\nDB_PASSWORD=horse7staple\r\n')
  for (const call of ['git add .', 'git add -A', 'git add web']) expect(await stops(call), call).toBe('secrets-commit')
  for (const call of ['git add -u', "git add . ':!web'", 'git commit -am x'])
    expect(await stops(call), call).toBe('pass')
  commit('web/.env', 'DB_PASSWORD=postgres\n')
  write('web/.env', 'DB_PASSWORD=postgres1\n')
  expect(await stops('git commit -am x')).toBe('pass')
})

test.each([
  ['.pgpass', 'db.example.com:5432:shop:app:Qm4xT9vB2kLs', 'secrets-commit'],
  ['.netrc', 'machine example.com login ana password Qm4xT9vB2kLs', 'secrets-commit'],
  ['.streamlit/secrets.toml', 'password = "horse7staple"', 'secrets-commit'],
  ['prod.tfvars', 'db_password = "horse7staple"', 'secrets-commit'],
  ['prod.tfvars', 'region = "eu-west-1"', 'pass'],
  ['chart/secrets.yaml', 'password: "{{ .Values.password | b64enc }}"', 'pass'],
  ['secrets.yaml', 'password: ENC[AES256_GCM,data:Tr7o,iv:1=,tag:k=,type:str]', 'pass'],
])('a bulk add of a new %s with %s gives %s', async (name, line, expected) => {
  const { stops, write } = checkout()
  write(name, `${line}\n`)
  expect(await stops('git add .')).toBe(expected)
})

test('a search passes over an ignored file, if the program does', async () => {
  const { stops, write } = checkout()
  write('prod.env', `API_TOKEN=${TOKEN}\n`)
  expect(await stops('rg API_TOKEN')).not.toBe('pass')
  write('.gitignore', '*.env\n')
  expect(await stops('rg API_TOKEN')).toBe('pass')
  expect(await stops('grep -r API_TOKEN .')).not.toBe('pass')
})
