import fc from 'fast-check'
import { expect, it } from 'vitest'
import { excerpt, excerptEnd, isSecretName, redact } from './redact'

const SECRET = 'Zq7xK2vW9mXq4Zk8'
const LONG = 'Zq7xK2vW9mXq4Zk8Zq7xK2vW9mXq4Zk8Zq7x'
const leaks = (text) => /Zq7|xK2|vW9|Zk8/.test(text)

/** `%` stands for the secret, and `#` for a longer one. */
const MASKED = [
  ['curl -H "Authorization: Bearer %" http://h', 'curl -H "Authorization: Bearer ***" http://h'],
  ["curl -H 'authorization: Basic %' h", "curl -H 'authorization: Basic ***' h"],
  ['curl -H "X-Api-Key: %" h', 'curl -H "X-Api-Key: ***" h'],
  ['curl -H "Cookie: a=1; sid=%" h', 'curl -H "Cookie: ***" h'],
  ['rejected bearer %', 'rejected bearer ***'],
  ['sent Basic %==', 'sent Basic ***'],
  ['git clone https://me:%@host/x.git', 'git clone https://me:***@host/x.git'],
  ['psql postgres://me:p@%@db:5432/x', 'psql postgres://me:***@db:5432/x'],
  ['redis://:%@db', 'redis://:***@db'],
  ['rtsp://admin:%/x@cam/1', 'rtsp://admin:***@cam/1'],
  ['https://#@host/x', 'https://***@host/x'],
  ['GET /x?a=1&access_token=%&b=2', 'GET /x?a=1&access_token=***&b=2'],
  ['http://h/send?key=%', 'http://h/send?key=***'],
  ['http://h/x?sig=%&se=1', 'http://h/x?sig=***&se=1'],
  ['https://hooks.slack.com/services/T0/B0/%', 'https://hooks.slack.com/services/***'],
  ['https://h/bot123456789:AA#/send', 'https://h/bot123456789:***/send'],
  ['API_KEY=% ./run', 'API_KEY=*** ./run'],
  ['export DB_PASSWORD_PROD="% two"; ls', 'export DB_PASSWORD_PROD="***"; ls'],
  ['export PGPASSWORD=%; ls', 'export PGPASSWORD=***; ls'],
  ["TOKEN='$%'", "TOKEN='***'"],
  ['DEEPSEEK_KEY=%', 'DEEPSEEK_KEY=***'],
  ['ROBOT_PASS=a&% run', 'ROBOT_PASS=*** run'],
  ['docker run -e "SECRET=%" x', 'docker run -e "SECRET=***" x'],
  ['tool --password % --verbose', 'tool --password *** --verbose'],
  ['tool --api-key=%', 'tool --api-key=***'],
  ['java -Ddb.password=% X', 'java -Ddb.password=*** X'],
  ['sshpass -p % ssh -p 22 pi@robot', 'sshpass -p *** ssh -p 22 pi@robot'],
  ["sshpass -p'% x' ssh pi", "sshpass -p'***' ssh pi"],
  ['SSHPASS=% sshpass -e ssh pi', 'SSHPASS=*** sshpass -e ssh pi'],
  ['curl -s -u me:% http://h', 'curl -s -u me:*** http://h'],
  ['curl -su me:% http://h', 'curl -su me:*** http://h'],
  ['curl --user "me:% x" h', 'curl --user "me:***" h'],
  ['curl -u a:% --proxy-user b:% h', 'curl -u a:*** --proxy-user b:*** h'],
  ['ros2 param set /cam password %', 'ros2 param set /cam password ***'],
  ['rosparam set /cam/password %', 'rosparam set /cam/password ***'],
  ['requirepass %', 'requirepass ***'],
  ['grafana-cli admin reset-admin-password %', 'grafana-cli admin reset-admin-password ***'],
  [
    'sudo raspi-config nonint do_wifi_ssid_passphrase Lab %',
    'sudo raspi-config nonint do_wifi_ssid_passphrase Lab ***',
  ],
  ['python3 espota.py -i arm -a % -f a.bin', 'python3 espota.py -i arm -a *** -f a.bin'],
  ['pio run --upload-flags --auth=%', 'pio run --upload-flags --auth=***'],
  ['curl -H "x-ha-access: %" h', 'curl -H "x-ha-access: ***" h'],
  ["SET PASSWORD FOR 'a'@'h' = '%'", "SET PASSWORD FOR 'a'@'h' = '***'"],
  ['    Key Content            : %', '    Key Content            : ***'],
  ['    关键内容            : %', '    关键内容            : ***'],
  ['{"pswd":"%"}', '{"pswd":"***"}'],
  ['{"local_key":"%"}', '{"local_key":"***"}'],
  ['{"access_code":"%"}', '{"access_code":"***"}'],
  ['OTAPWD=%', 'OTAPWD=***'],
  ['mysql -u root -p% db', 'mysql -u root -p*** db'],
  ['docker login -u me -p % reg', 'docker login -u me -p *** reg'],
  ['mosquitto_pub -p 1883 -P % -t x', 'mosquitto_pub -p 1883 -P *** -t x'],
  ['redis-cli -a % ping', 'redis-cli -a *** ping'],
  ['plink -pw % pi@robot', 'plink -pw *** pi@robot'],
  ['echo % | sudo -S reboot', 'echo *** | sudo -S reboot'],
  ['echo start; echo "%" | sudo -S ls', 'echo start; echo "***" | sudo -S ls'],
  ['nmcli dev wifi connect lab password %', 'nmcli dev wifi connect lab password ***'],
  ['aws configure set aws_secret_access_key %', 'aws configure set aws_secret_access_key ***'],
  ['{"user":"me","password":"%\\" x","n":1}', '{"user":"me","password":"***","n":1}'],
  ['-d "{\\"apiKey\\": \\"% x\\"}"', '-d "{\\"apiKey\\": \\"***\\"}"'],
  ["{'client_secret': '%'}", "{'client_secret': '***'}"],
  ['db:\n  password: two %\n  port: 1', 'db:\n  password: ***\n  port: 1'],
  ['os.environ["API_KEY"] = "%"', 'os.environ["API_KEY"] = "***"'],
  ['connect(host, password=%)', 'connect(host, password=***)'],
  ['Server=db;Pwd=%;', 'Server=db;Pwd=***;'],
  ['<password>%</password>', '<password>***</password>'],
  ["CREATE USER x IDENTIFIED BY '%'", "CREATE USER x IDENTIFIED BY '***'"],
  ["$env:OPENAI_API_KEY = '%'; node x", "$env:OPENAI_API_KEY = '***'; node x"],
  ["${env:API_KEY} = '%'", "${env:API_KEY} = '***'"],
  ['setx API_TOKEN "%"', 'setx API_TOKEN "***"'],
  ['[Environment]::SetEnvironmentVariable("API_KEY", "%")', '[Environment]::SetEnvironmentVariable("API_KEY", "***")'],
  ["ConvertTo-SecureString '%' -AsPlainText", "ConvertTo-SecureString '***' -AsPlainText"],
  ['Connect-Robot -Password %', 'Connect-Robot -Password ***'],
  ['登录机器人，密码：% 然后重启', '登录机器人，密码：*** 然后重启'],
  ['密码是%，然后重启', '密码是***，然后重启'],
  ['log in, the password is % thanks', 'log in, the password is *** thanks'],
  ['Authentication Fails, Your api key: % is invalid', 'Authentication Fails, Your api key: *** is invalid'],
  ['token：%', 'token：***'],
  ['TOKEN=$\'a %\' B_TOKEN=a"%" C_TOKEN=a\\ % run', 'TOKEN=*** B_TOKEN=***" C_TOKEN=*** run'],
  ['npm config set //registry.test/:_authToken %', 'npm config set //registry.test/:_authToken ***'],
  ['echo % | docker login -u me --password-stdin', 'echo *** | docker login -u me --password-stdin'],
  ['sudo -S apt update <<< "%"', 'sudo -S apt update <<< "***"'],
  ['wpa_passphrase "Lab 2" % > w.conf', 'wpa_passphrase "Lab 2" *** > w.conf'],
  ['openssl rsa -passin pass:% -in k', 'openssl rsa -passin pass:*** -in k'],
  ['unzip -P % a.zip; 7z x -p% a.7z', 'unzip -P *** a.zip; 7z x -p*** a.7z'],
  ['net use Z: //nas/c /user:me % /y', 'net use Z: //nas/c /user:me *** /y'],
  ["get(url, auth=('me', '%'))", "get(url, auth=('me', '***'))"],
  ['curl -b "sid=%" h', 'curl -b "***" h'],
  ['bad key sk-#.', 'bad key ***.'],
  ['ghp_# AKIA% xoxb-#', '*** *** ***'],
  ['jwt eyJ#.eyJ%.% end', 'jwt *** end'],
  [
    '-----BEGIN RSA PRIVATE KEY-----\n#\n#\n-----END RSA PRIVATE KEY-----',
    '-----BEGIN RSA PRIVATE KEY-----***-----END RSA PRIVATE KEY-----',
  ],
  ['-----BEGIN OPENSSH PRIVATE KEY-----\n#', '-----BEGIN OPENSSH PRIVATE KEY-----***'],
].map(([text, masked]) => [text.replaceAll('%', SECRET).replaceAll('#', LONG), masked])

it.each(MASKED)('masks %j', (text, masked) => {
  expect(redact(text)).toBe(masked)
  expect(redact(masked)).toBe(masked)
})

it.each([
  'ros2 param set /llm max_tokens 512',
  '#define TOKEN_COUNT 12',
  'grep requirepass /etc/redis/redis.conf',
  'max_tokens=4096 --max-tokens 100 token_count: 12 tokenizer=bpe',
  'git checkout 3f786850e387550fdab836ed7e6dc881de23001b',
  'mkdir -p x && cp -p a b && ssh -p 2222 pi@robot && docker run -p 80:80 -u 1000:1000 x',
  'git clone git@host:me/x.git ssh://git@host/x http://host:8080/a@b',
  'npm i @scope/x@1 && pip install scikit-learn task-runner-with-a-long-name',
  'grep -rn password src/ && cat secrets.md',
  'docker login --password-stdin --username me',
  'mysql -u root -p db',
  'curl -H "Authorization: Bearer $TOKEN" h; API_KEY=${KEY} x; TOKEN=$(cat t)',
  'PWD=/home/me PASS: 12 tests, pass: true, password_file=/run/x',
  'SyntaxError: Unexpected token: }',
  '[sudo] password for pi: Permission denied (publickey,password).',
  'a Basic understanding of the bearer token; the password is incorrect',
  'if (token === expected) sort(key=len)',
  "$env:PATH = 'C:\\bin'",
  '请输入密码后重试',
  'src/token.ts:12:5 - error; cat: /etc/passwd: No such file',
  'docker run mongo -p 27017:27017; curl -b cookies.txt h; Invalid API key: check your settings',
])('leaves %j readable', (text) => expect(redact(text)).toBe(text))

it('knows the names of secrets', () => {
  const secret = [
    'api_key',
    'apiKey',
    'X-API-KEY',
    'accessToken',
    'DB_PASS',
    'password2',
    'wifi_psk',
    'SECRET_KEY_BASE',
  ]
  const plain = ['max_tokens', 'inputTokens', 'token_count', 'key', 'pass', 'bypass', 'author', 'secretName', 'battery']
  expect([...secret, ...plain].filter(isSecretName)).toEqual(secret)
})

it('leaks no part of a secret, wherever an excerpt is cut', () => {
  const filler = fc.constantFrom('x ', ' ', '\n', '中 ', 'TOKEN=aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa ')
  const padding = fc.tuple(filler, fc.nat(500)).map(([unit, chars]) => unit.repeat(Math.floor(chars / unit.length)))
  const cuts = fc.property(
    fc.constantFrom(...MASKED),
    padding,
    padding,
    fc.integer({ min: 2, max: 120 }),
    ([text], before, after, max) => {
      for (const line of [excerpt, excerptEnd].map((cut) => cut(`${before}\n${text}\n${after}`, max))) {
        expect(leaks(line), line).toBe(false)
        expect(line.length).toBeLessThanOrEqual(max)
      }
    },
  )
  fc.assert(cuts, { seed: 1, numRuns: 4000 })
})

it('masks secrets longer than what an excerpt reads', () => {
  const huge = LONG.repeat(400)
  expect(excerpt(`curl https://me:${huge}@host`, 100)).toBe('curl https://me:***…')
  expect(excerpt(`TOKEN="a ${huge}" x`, 100)).toBe('TOKEN="***…')
  const key = `-----BEGIN PRIVATE KEY-----\n${`${LONG}\n`.repeat(200)}-----END PRIVATE KEY-----\nbad key`
  expect(excerptEnd(key, 100)).toBe('***-----END PRIVATE KEY----- bad key')
})

it('makes one clean line', () => {
  expect(excerpt('\u001b[31mpassword:\u001b[0m hunter2\r\n\tnext\u0007', 50)).toBe('password: *** next')
  expect(excerpt('a\u202etxt.exe token\u2066=hunter2', 50)).toBe('atxt.exe token=***')
  expect(excerpt('ab😀😀', 4)).toBe('ab…')
  expect(excerptEnd('Traceback\n  line 1\nValueError: x', 14)).toBe('…ValueError: x')
})

it.each([
  'a',
  'token',
  'token ',
  'token=',
  '://a:',
  'curl -u ',
  'mysql ',
  'sudo -S "a |',
  '["mysql","-p",',
  'echo ',
  '"',
  '\\',
  ' ',
  'Basic ',
  'sk-',
  '-----BEGIN ',
  '1',
  'password:\n',
  ')',
])('gets through a megabyte of %j, which a quadratic pattern would not', (unit) => {
  const text = `${unit.repeat(2 ** 20 / unit.length)} @ private key sudo  mysql token :aa basic  -u sk-`
  expect(redact(`password=${text}`)).toContain('password=')
})

it('masks a secret that C code defines', () => {
  expect(redact(`#define WIFI_PASSWORD "${SECRET}"`)).toBe('#define WIFI_PASSWORD "***"')
})
