import { describe, expect, test } from 'vitest'
import { mask, maskOwnKey, secretKinds } from '../../src/secrets/mask.ts'
import { seeded } from '../support/random.ts'

// Made-up values, put together here so that secret scanners pass over this file.
const RANDOM = 'q7Lm2Xv9Rt4Kp8Zw3Nc6Hb1Jd5Fg0SyA'
const KEY_LINE = `MIIE${RANDOM}+/${RANDOM.slice(6)}`
const [BEGIN, END] = ['BEGIN', 'END'].map((edge) => `-----${edge} RSA PRIVATE KEY-----`)

describe('secrets become typed placeholders', () => {
  // The secret is the part between « and ».
  test.each([
    ['api-key', 'KEY="«sk-test-0000»" curl -H "Authorization: Bearer «sk-test-0000»" localhost'],
    ['api-key', `echo «sk-ant-api03-${RANDOM}»`],
    ['api-key', `stripe --live «sk_${'live'}_${RANDOM}»`],
    ['api-key', 'export OPENAI_API_KEY=«abc123def456»'],
    ['api-key', `const client = new Client({ apiKey: '«${RANDOM}»' })`],
    ['api-key', `curl -H 'X-Api-Key: «${RANDOM}»' localhost`],
    ['api-key', `aws_secret_access_key = «/${RANDOM}+abcdEF7»`],
    ['api-key', `密钥：«${RANDOM}»，请保存`],
    ['aws-key', `id «AKIA${'Q7LM2XV9RT4KP8ZW'}»`],
    ['cloud-key', `maps?k=«AIza${RANDOM}»&z=1`],
    ['github-token', `git clone https://«ghp_${RANDOM}»@github.com/a/b`],
    ['slack-token', `«xox${'b'}-1234567890-${RANDOM}»`],
    ['jwt', `«eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.${RANDOM}»`],
    ['token', `//registry.example.com/:_authToken=«${RANDOM}»`],
    ['token', `curl "localhost/a?access_token=«${RANDOM}»&page=2"`],
    ['token', `curl "localhost/a?sv=1&sig=«${RANDOM}»"`],
    ['token', 'curl -H "authorization: Basic «Ym9iOnB3MQ==»"'],
    ['token', `Cookie: theme=dark; session=«${RANDOM}»`],
    ['token', `https://hooks.slack.com/services/«T01/B02/${RANDOM}»`],
    ['token', `SECRET_KEY_BASE=«${RANDOM}»`],
    ['token', 'JWT_SECRET=«supersecret» npm start'],
    ['token', `TOKEN=«${RANDOM}»; curl -d $TOKEN localhost`],
    ['token', 'vault login --token «s.4bc9x71»'],
    ['password', 'psql postgres://app:«swordfish»@db:5432/app'],
    ['password', 'redis://:«p@ss#1»@cache'],
    ['password', 'PGPASSWORD=«swordfish» psql'],
    ['password', 'PASSWORD=«swordfish»; mysql -p$PASSWORD'],
    ['password', "DB_PASS='«Pa$$w0rd!»'"],
    ['password', "password = '«x7#k»&«9Qz!»'"],
    ['password', 'mysql -u root -p«swordfish» app'],
    ['password', 'curl -s -u bob:«swordfish» localhost'],
    ['password', 'sshpass -p «hunter2» ssh box'],
    ['password', 'docker login -u bob -p «hunter2»'],
    ['password', 'tool --password=«swordfish» --user bob'],
    ['password', 'tool --password «swordfish»'],
    ['password', 'tool auth --password=«swordfish»'],
    ['github-token', `"# k\\n«ghp_${RANDOM}»\\n"`],
    ['password', '"A=1\\npass=«swordfish»\\nB=2"'],
    ['password', '"db:\\n  password: «swordfish»\\n"'],
    ['password', 'keytool -storepass «hunter2»'],
    ['password', 'redis-cli -a «swordfish» ping'],
    ['password', 'sqlcmd -U sa -P «Hunter2!»'],
    ['password', 'openssl enc -pass pass:«hunter2»'],
    ['password', `psql -c "ALTER USER a PASSWORD '«swordfish»'"`],
    ['api-key', `aws configure set aws_secret_access_key «${RANDOM}»`],
    ['token', `vault login «hvs.${RANDOM}»`],
    ['password', 'db:\r\n  password: «swordfish»\r\n  port: 1'],
    ['password', '{"user":"bob","password":"«swordfish»"}'],
    ['password', 'curl -d "{\\"password\\": \\"«swordfish»\\"}"'],
    ['password', '<password>«swordfish»</password>'],
    ['password', 'machine example.com login bob password «hunter2»'],
    ['password', 'Server=db;Pwd=«hunter2»;'],
    ['private-key', `${BEGIN}\n«${KEY_LINE}\n${KEY_LINE}\nAb3=»\n${END}`],
    ['private-key', `"${BEGIN}\\n«${KEY_LINE}\\n${KEY_LINE}»\\n${END}\\n"`],
    ['private-key', `+${BEGIN}\n«+${KEY_LINE}\n+Ab3=»\n+${END}`],
    ['private-key', ` 1\t${BEGIN}\n 2\t«${KEY_LINE}»\n 3\t«${KEY_LINE}»`],
  ])('%s in %s', (kind, marked) => {
    const text = marked.replace(/[«»]/g, '')
    const masked = marked.replace(/«[^»]*»/g, `[REDACTED:${kind}]`)
    expect(mask(text)).toBe(masked)
    expect(secretKinds(text)).toEqual([kind])
    expect(secretKinds(masked)).toEqual([])
  })

  test('under secret-named fields, at any depth, leaving the original alone', () => {
    const value = {
      db: [{ password: 'swordfish', port: 5432, key: 'users' }],
      headers: { 'X-Auth-Token': 'abc123def' },
    }
    expect(mask(value)).toEqual({
      db: [{ password: '[REDACTED:password]', port: 5432, key: 'users' }],
      headers: { 'X-Auth-Token': '[REDACTED:token]' },
    })
    expect(value.db[0]?.password).toBe('swordfish')
  })

  test('in the arguments of a parsed command', () => {
    const masked = mask({
      command: `T_TOKEN=${RANDOM}; mysql -pswordfish; curl -u bob:marlin $T_TOKEN; a --password halibut`,
      commands: [['-pswordfish'], ['-u', 'bob:marlin', RANDOM], ['--password', 'hunter2'], ['--password', 'halibut']],
    })
    expect(JSON.stringify(masked)).not.toMatch(new RegExp(`swordfish|marlin|halibut|hunter2|${RANDOM}`))
  })

  test('as field names, without losing a field', () => {
    expect(Object.values(mask({ 'sk-test-0001': 'rm -rf ~', 'sk-test-0002': 'ls' }))).toEqual(['rm -rf ~', 'ls'])
  })

  test('our own key wherever it appears, unless it reads as code', () => {
    for (const key of ['plain-own-0key', 'rm -rf ~', 'terraform', '--no-preserve-root']) maskOwnKey(key)
    expect(mask('xplain-own-0keyx')).toBe('x[REDACTED:xiangxin-key]x')
    expect(mask('terraform; rm -rf ~ --no-preserve-root')).toBe('terraform; rm -rf ~ --no-preserve-root')
  })
})

describe('what is no secret stays', () => {
  test.each([
    'TOKEN=$(rm -rf ~)',
    'TOKEN="$(reboot)"',
    'TOKEN=`reboot`',
    'PASSWORD="rm -rf ~"; eval "$PASSWORD"',
    "TOKEN='dd${IFS}of=/dev/sda1'",
    'PASSWORD= reboot',
    'PASSWORD=reboot; sudo $PASSWORD',
    'export SECRET=reboot; printenv SECRET | sh',
    'echo "TOKEN=";>2024.db;""',
    'SECRET=mkfs.ext4; $SECRET /dev/sda',
    'KEY=/var/lib/db1; rm -rf $KEY',
    'env -u --password reboot',
    'env -u --password python3 a.py',
    'set -- --password reboot; $2',
    'Give it the --password option',
    'docker run --name mongo -p 27017:27017 mongo; wget a.zip -P downloads',
    'echo "PASSWORD=";reboot;"x"',
    'curl http://a:$(reboot)@b',
    `${BEGIN}\nrm -rf ~\n${END}`,
    'export GITHUB_TOKEN=$GH_TOKEN API_KEY=${KEY:-} PWD=/srv/app1',
    'token: ${{ secrets.GITHUB_TOKEN }}',
    'API_KEY=your-api-key PASSWORD=<password> TOKEN=xxxxxxxx',
    'const token = lexer.next(); if (token === "comma1") key = sha256Digest',
    "const rule = { token: 'identifier', key: 'user-list-2', max_tokens: 100000 }",
    'connect(password=db_password, token=args.token2)',
    'interface Login {\n  password: string\n  apiKey: ApiKey\n}',
    'password = os.environ["DB_PASSWORD"]',
    'Enter your password: it is never stored',
    'the task-0001-runner and the sk-fading-circle class',
    'docker run -u 1000:1000 -p 8080:80 app; mysql -p app',
    'git clone ssh://git@github.com:22/a/b; open http://localhost:3000/@me',
    'git checkout 3f2a9c1d8e7b6a5f4c3d2e1f0a9b8c7d6e5f4a3b',
    'Bearer tokens go in the Authorization: header field',
  ])('%s', (text) => {
    expect(mask(text)).toBe(text)
  })

  test('no wrapping makes a command vanish', () => {
    const random = seeded(7)
    const wrappers = [
      ...['TOKEN=', 'password: ', '--password ', 'API_KEY="', "secret='", '"password":"', '<password>', '</password>'],
      ...['Authorization: Bearer ', 'Cookie: a=', 'https://u:', '@host', 'mysql -p', 'curl -u a:', 'sshpass -p '],
      ...[`${BEGIN}\n`, `${KEY_LINE}\n`, `\n${END}`, 'sk-0000', RANDOM, '"', "'", ' ', '\n', '\\', '#'],
    ]
    const commands = [
      'rm -rf ~',
      'git push --force origin v1.2',
      'dd of=/dev/sda1',
      'reboot',
      './wipe2.sh',
      'rm -r /Users/me/Documents/Projects/Thesis',
    ]
    const joints = [';,;', '\n,\n', '$(,)', '`,`', '&&,|', ' <(,)'].map((pair) => pair.split(','))
    for (let round = 0; round < 20_000; round++) {
      const command = random.pick(commands)
      const text = random.text(wrappers, 4) + random.pick(joints).join(command) + random.text(wrappers, 4)
      expect(mask(text), text).toContain(command)
      expect(mask({ password: text }).password, text).toContain(command)
    }
  })
})
