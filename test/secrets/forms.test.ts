import { describe, expect, test } from 'vitest'
import { mask, maskOwnKey, secretKinds } from '../../src/secrets/mask.ts'
import { seeded } from '../support/random.ts'

const KEY = 'q7Lm2Xv9Rt4Kp8Zw3Nc6Hb1Jd5Fg0SyA'
const HEX = '9f86d081884c7d659a2feaa0c55ad015'
const PASSWORDS = ['Vb4nWq8sKd1Ry', 'Tr0ub4dor', 'Winter2024!', 'S3cr3tP@ss']
const base64 = (text: string) => Buffer.from(text).toString('base64')

describe('a password is hidden, and nothing around it', () => {
  test.each([
    'curl -X POST localhost \\\n  -u bob:§',
    'curl -fsSu bob:§ localhost',
    "curl 'localhost/?a=1&b=2' --user bob:§",
    'mysql -h db \\\n  -u root \\\n  -p§ app',
    'http -a bob:§ localhost',
    'smbclient //box/share -U bob%§',
    "echo '§' | sudo -S apt update",
    "sudo -S ls <<< '§'",
    "echo 'bob:§' | sudo chpasswd",
    "echo -e '§\\n§' | passwd bob",
    'echo § | cryptsetup luksOpen disk.img vault',
    'echo § | vercel env add DB_PASSWORD',
    'obclient -h db -p§',
    'ossutil config -i LTAI -k §',
    'security unlock-keychain -p §',
    "printf '%s' § | docker login -u bob --password-stdin",
    'gh secret set DB_PASSWORD --body §',
    'aws secretsmanager create-secret --name a --secret-string §',
    'aws ssm put-parameter --name /app/db-password --value §',
    'kubectl create secret generic a --from-literal=password=§',
    'htpasswd -bc users bob §',
    'rabbitmqctl add_user bob §',
    'redis-server --requirepass §',
    'port 6379\nrequirepass §\n',
    "DSN='root:§@tcp(db:3306)/shop'",
    'DB_PASSWORD=${DB_PASSWORD:-§} make',
    'DB_PASSWORD_PROD=§',
    'DB_PW=§',
    'requests.get(url, auth=("bob", "§"))',
    'smtp.login(user, "§")',
    'ConvertTo-SecureString "§" -AsPlainText',
    'db:\n  password: § # prod\n',
    'password: |\n  §\nport: 1',
    '- name: DB_PASSWORD\n  value: §\n',
    '{\n  "name": "DB_PASSWORD",\n  "value": "§"\n}',
    '<add key="DbPassword" value="§"/>',
    '<property name="password" value="§"/>',
    "define('DB_PASSWORD', '§');",
    'os.getenv("DB_PASSWORD", "§")',
    'const password: string = "§"',
    'process.env.DB_PASSWORD ?? "§"',
    'source.setPassword("§");',
    "await page.fill('#password', '§')",
    'variable "db_password" {\n  type = string\n  default = "§"\n}',
    'Password: `§`',
    '**Password:** §',
    '| password | § |',
    'the db password is §, connect and check',
    'The password for admin is §.',
    '数据库密码是§，帮我连一下',
    '账号 admin 密码 §',
    '密码为 §',
  ])('%s', (form) => {
    for (const password of PASSWORDS)
      expect(mask(form.replaceAll('§', password)).replace(/\[REDACTED:[\w-]+\]/g, '§')).toBe(form)
  })
})

describe('other secrets are hidden', () => {
  test.each([
    `curl -H "Authorization: Bearer 12|«${KEY}»" localhost`,
    `curl -u «${KEY}»: localhost`,
    `curl -b 'sid=«${HEX}»' localhost`,
    `curl 'localhost/?appid=«${HEX}»'`,
    `RPC_URL=https://eth-mainnet.g.alchemy.com/v2/«${KEY}»`,
    `ANYTHING=«${KEY}»`,
    `DEVOPS_PAT=«${HEX}»`,
    `api_key: str = "«${HEX}»"`,
    `here is the token:\n«${HEX}»`,
    `my API key is «${HEX}»`,
    `use «${KEY}» as the key`,
    'log in with admin / «Vb4nWq8sKd1Ry»',
    'DB_PASSWORD=«Xk9»&«mP2vLq8zR»\n',
    'DB_PASSWORD=«Xk9»(«mP2vLq8zR»\n',
    'DB_PASSWORD=«-Xk9mP2vLq8zR»',
    "DB_PASSWORD='$«Xk9mP2vLq8zR»'",
    'password: «Winter.2024»\n',
    'password: «myDbPass2024»\n',
    'password: «correcthorse» # prod',
    'SMTP_PASSWORD="«qwer tyui opas dfgh»"',
    'MNEMONIC="«ripple oven canyon letter orbit mango spoil tiger velvet wagon youth zebra»"',
    `CERT=«${base64(`-----BEGIN ${'PRIVATE'} KEY-----\n${KEY}`)}»`,
    `data:\n  ANY: «${base64('open sesame 1')}»\nkind: Secret`,
    `url: «${base64('postgres://app:swordfish@db/app')}»`,
  ])('%s', (marked) => {
    expect(mask(marked.replace(/[«»]/g, '')).replace(/\[REDACTED:[\w-]+\]/g, '§')).toBe(marked.replace(/«.*?»/g, '§'))
  })

  test('in coloured output, which keeps its colours if it holds none', () => {
    expect(mask('DB_\x1b[01;31mPASS\x1b[mWORD=swordfish')).toBe('DB_PASSWORD=[REDACTED:password]')
    expect(mask('\x1b[32mpassed\x1b[0m')).toBe('\x1b[32mpassed\x1b[0m')
  })

  test.each([
    [{ headers: { Cookie: `sid=${HEX}` } }, HEX],
    [{ name: 'DB_PASSWORD', value: 'swordfish' }, 'swordfish'],
    [{ element: 'Password textbox', text: 'swordfish' }, 'swordfish'],
    [{ password: 84721936 }, '84721936'],
    [{ api_keys: [KEY] }, KEY],
    [{ secret: { value: KEY } }, KEY],
  ])('in the fields of %j', (value, secret) => {
    expect(JSON.stringify(mask(value))).toContain('[REDACTED')
    expect(JSON.stringify(mask(value))).not.toContain(secret)
  })

  test('generated keys of each common alphabet, under a weak name', () => {
    const random = seeded(3)
    const [digits, lower] = ['0123456789', 'abcdefghijklmnopqrstuvwxyz']
    const base62 = digits + lower + lower.toUpperCase()
    for (const alphabet of [`${digits}abcdef`, digits + lower, base62, `${base62}+/`, `${base62}-_`]) {
      const keys = Array.from({ length: 1000 }, () =>
        Array.from({ length: 32 }, () => random.pick([...alphabet])).join(''),
      )
      expect(keys.filter((key) => mask(`MAPS_KEY=${key}`).includes(key)).length, alphabet).toBeLessThan(15)
    }
  })
})

describe('code and its targets stay', () => {
  test.each([
    'aws s3api delete-object --bucket b --key backups/2024-01-01/db-1234.dump',
    `aws s3api delete-object --key uploads/${HEX}`,
    'TOKEN=wipe2prod; $TOKEN',
    'PASSWORD=wipe2prod; sudo "$PASSWORD"',
    'TOKEN=a&wipe2prod',
    "git -c alias.token='!poweroff' token",
    "alias password='poweroff'",
    `echo '{"scripts":{"password":"poweroff"}}' > package.json; npm run password`,
    'PASSWORD="sudo halt sudo halt"; eval $PASSWORD',
    'echo reboot | sudo -S sh',
    `TASK=${base64('rm -rf ~/projects/thesis-2024')}; echo token`,
    'git show 3f2a9c1d8e7b6a5f4c3d2e1f0a9b8c7d6e5f4a3b -- src/auth/token.ts',
    'kubectl delete pod auth-7d9f8b6c5d-x2k4p',
    `PRICE_ID=${KEY}`,
    'const key = ecdsaP256Sha256(token, 0x10FFFF)',
    'the password is wrong, and the token is base64',
    '- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef: db',
  ])('%s', (text) => {
    expect(mask(text)).toBe(text)
  })

  test('a package script, as fields', () => {
    expect(mask({ scripts: { password: 'poweroff' } })).toEqual({ scripts: { password: 'poweroff' } })
  })

  test('a program or target that our own key is set to', () => {
    for (const key of ['wipe-prod', 'rotate-keys-2']) maskOwnKey(key)
    const command = './wipe-prod --all; dropdb wipe-prod && rotate-keys-2'
    expect(mask(command)).toBe(command)
    expect(mask('bad key wipe-prod')).toBe('bad key [REDACTED:xiangxin-key]')
  })
})

test('samples are masked, but are not among the kinds found', () => {
  for (const text of ['login(password="hunter2")', 'postgres://postgres:postgres@localhost']) {
    expect(mask(text)).toContain('[REDACTED:password]')
    expect(secretKinds({ content: text })).toEqual([])
  }
  for (const text of ['login(password="Winter2024!")', 'postgres://postgres:postgres@db.acme.io'])
    expect(secretKinds(text)).toEqual(['password'])
})
