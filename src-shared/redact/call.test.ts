import fc from 'fast-check'
import { describe, expect, it, vi } from 'vitest'
import { excerpt, excerptEnd, redact } from '../redact'
import { parseScript } from '../shell/parse'
import { excerptCommand, secretsOfCall } from './call'
import { PROGRAMS } from './programs'

vi.mock('../shell/parse', { spy: true })

const SECRET = 'Zq7xK2vW9m'

/** A call's summary, and its error when the program repeats what it was given. */
function said(command, stderr, tool = 'bash', env = {}) {
  const call = { tool, args: { command } }
  return {
    summary: excerptCommand({ command, dialect: tool }, 2000),
    error: excerptEnd(stderr, 2000, secretsOfCall(call, env)),
  }
}

/** `§` stands for the secret. */
const COMMANDS = [
  'mysql -u root \\\n  -p§ db',
  'mysqldump --single-transaction \\\r\n -uroot -p"§" db | gzip > a.gz',
  'docker exec -i db /usr/bin/mariadb -p§',
  `mysql -e "select 1; select 2" -p§`,
  'tool --password \\\n  § --verbose',
  'nmcli dev wifi connect "Lab 5G" password §',
  "sudo nmcli con modify 'Lab 5G' wifi-sec.psk §",
  'nmcli dev wifi hotspot ssid lab password §',
  'wpa_passphrase "Lab 5G" §',
  'echo § | ssh pi@rover sudo -S reboot',
  `echo '§' | ssh -p 22 pi@rover 'cd /opt && sudo -kS ./up'`,
  `ssh pi@rover "echo § | sudo -u root -p '' -S reboot"`,
  `ssh a "ssh b \\"echo § | sudo --stdin ls\\""`,
  `printf '%s\\n' § | timeout 5 sudo -S ls $(pwd)`,
  'echo § |\n  sudo -S ls',
  'echo -e "§\\n§" | sudo passwd pi',
  '(echo §; echo §) | smbpasswd -s -a pi',
  '{ echo §; echo §; } | passwd',
  'yes § | passwd pi',
  'echo pi:§ | sudo chpasswd',
  `printf '%s:%s\\n' pi § | chpasswd`,
  'sudo chpasswd <<EOF\npi:§\nEOF',
  'sudo -S ls <<EOF\n§\nEOF',
  'cat <<EOF | sudo -S ls\n§\nEOF',
  'su -c reboot <<< §',
  "ssh pi@rover <<'EOF'\ncd /opt\necho § | sudo -S ls\nEOF",
  "cat > up.sh <<'EOF'\n# it's quick\nsshpass -p § scp a pi@rover:\nEOF",
  'echo § | podman login -u me --password-stdin registry.test',
  'echo § | gh auth login --with-token',
  'echo § | gpg --batch --passphrase-fd 0 -d a.gpg',
  './migrate -dsn "app:§@tcp(db:3306)/x"',
  'run app:§@unix(/run/db.sock)/x',
  'curl -x me:§@proxy.test:8080 h',
  'PW=§ ./deploy',
  'DBPASS=§;./deploy',
  'API_TOKEN=§; echo "rejected $API_TOKEN" >&2; exit 1',
  'export ROOT_PW=§&&./deploy',
  'p=§; sshpass -p "$p" ssh pi@rover',
  'P="§"\necho "${P}" | sudo -S ls',
  'T=§; curl -H "Authorization: Bearer $T" h',
  `python3 -c "import subprocess; subprocess.run(['sshpass','-p','§','ssh',host])"`,
  `python3 -c "run([\\"mysql\\", \\"-h\\", host, \\"-p§\\"])"`,
  `python3 - <<EOF\nrun([\n    "tool",\n    "--password",\n    "§",\n])\nEOF`,
  `python3 -c "os.system('sshpass -p § ssh pi')"`,
  `node -e "spawn('redis-cli', ['-a', '§', 'ping'])"`,
  `python3 -c "client.username_pw_set('pi', '§')"`,
  `expect -c 'spawn ssh pi; expect "password:"; send "§\\r"'`,
  `mysql -e "ALTER USER a IDENTIFIED WITH mysql_native_password BY '§'"`,
  'htpasswd -b .htpasswd me §',
  'htpasswd -cbB -C 10 /etc/nginx/users me §',
  'mosquitto_passwd -c -b pwfile me § 2>&1',
  'vault login §',
  'vault login -address=https://v.test -no-print §',
  'vault login -method=userpass username=me password=§',
  'vault operator unseal §',
  'wandb login --relogin --host http://w.test §',
  'python -m wandb login §',
  'gh secret set DEPLOY --body §',
  'gh secret set DEPLOY -R me/x -b"§"',
  'echo -n § | gh secret set DEPLOY',
  'lftp -u me,§ ftp.test',
  'http -a me:§ GET h/x',
  'https -A bearer -a § h/x',
  'curl -sS \\\n  -u me:§ \\\n  h',
  'smbclient //nas/c -U me%§',
  'kubectl create secret generic db --from-literal=url=§',
  'sqlplus me/§@db',
  'rabbitmqctl add_user me §',
  'xfreerdp /u:me /p:§ /v:h',
  'mount -t cifs //nas/c /mnt -o user=me,pass=§',
  'MYPASS=§ ./deploy',
  'PW=${PW:-§} ./deploy',
  'sshpass -p "${P:-§}" ssh pi',
  'sudo -S ls < <(echo §)',
  'lftp -e "open -u me,§ h"',
  'npm publish --otp §',
  `python3 -c "run([docker, 'exec', 'db', 'mysql', '-p§'])"`,
  `python3 -c "run(['sudo', '-S', 'ls'], input='§\\n')"`,
  `python3 - <<EOF\nstdin, out, _ = ssh.exec_command('sudo -S ls')\nstdin.write('§\\n')\nEOF`,
  'x=$(sshpass -p § ssh pi uptime)',
  `${'('.repeat(30)}sshpass -p § ssh pi${')'.repeat(30)}`,
]
const POWERSHELL = [
  'mysql.exe -u root `\n  -p§',
  "& 'C:\\Program Files\\PuTTY\\plink.exe' -batch -pw § pi@rover",
  "'§' | ssh pi@rover sudo -S reboot",
  'Write-Output "§" | wsl sudo -S ls',
  "$s = '§' | ConvertTo-SecureString -AsPlainText -Force",
  "$p = '§'; $s = ConvertTo-SecureString $p -AsPlainText -Force",
  'New-Object PSCredential("me", (ConvertTo-SecureString -String "§" -AsPlainText -Force))',
  "$pw = '§'",
  "Start-Process mysql -ArgumentList '-u','root','-p§'",
  'Start-Process plink -ArgumentList "-pw § pi@rover"',
  'net user me § /add',
  'net use Z: \\\\nas\\c § /user:me',
  'cmdkey /add:nas /user:me /pass:§',
  'cmd /c "sqlcmd -U sa -P §"',
]

describe.each([
  ['bash', COMMANDS],
  ['pwsh', POWERSHELL],
])('in %s', (tool, commands) => {
  it.each(commands)('%j loses its secret and nothing else, and so does its error', (command) => {
    const typed = command.replaceAll('§', SECRET)
    expect(said(typed, `rejected ${SECRET}.`, tool)).toEqual({
      summary: command
        .replaceAll('§', '***')
        .replace(/\s+/g, ' ')
        .replace('***;./deploy', '***')
        .replace('***&&./deploy', '***'),
      error: 'rejected ***.',
    })
    expect(redact(`It's this that failed: ${typed}`)).not.toContain(SECRET)
  })
})

it.each([
  'mysql -u root -p db < dump.sql',
  'find / -name mysql -print',
  'docker run --name mysql -p3306:3306 mysql',
  'sshpass -f ~/.pw ssh -p 2222 pi@rover',
  'sshpass -e ssh -p 2222 pi@rover',
  'sshpass -p "$pw" ssh pi@rover; echo "$SUDO_PW" | sudo -S ls',
  'echo deb stable | sudo tee /etc/apt/sources.list',
  'echo hello | sudo -s',
  'echo hello | sudo ssh -S socket rover',
  'echo hello; sudo -S ls',
  'echo hello | grep -f /etc/passwd',
  'echo hello | grep -c passwd',
  'docker run -e "API_TOKEN=$API_TOKEN" app',
  'cat /etc/passwd | cut -d: -f1',
  'htpasswd -c .htpasswd me',
  'mosquitto_passwd -D pwfile me',
  'vault login -method=userpass username=me',
  'vault kv get app/db; wandb login --relogin; wandb sync runs/1',
  'gh secret list; gh secret set DEPLOY < key.txt; gh pr create -b "Fixes it"',
  'lftp -u me ftp.test; curl -u me h; http -a me h',
  'net use Z: \\\\nas\\c /user:me',
  'docker pull app:1.2@sha256:0123456789; scp a.txt pi@10.0.0.2:22/',
  'cd $PWD; OLDPWD=/tmp PWD=/home/me pwd=/srv make',
  'SSH_KEY=~/.ssh/id SORT_KEY=name TOKEN=$(cat $HOME/t) ./run',
  'bench --max-tokens 4096 --first-token 1 time_to_first_token=0.21 per_token: 3.5ms',
  'echo passed=12 pass=12 fail=0 tests_pass=1200 bypass=on auth_token: expired',
  'BYPASS=cache GIT_ASKPASS=helper TOKEN=${TOKEN:?unset} ./run; echo export const a = 1 > src/token.ts',
  'ffmpeg -i a.mp4 -pass 2 b.mp4',
  "python3 -c \"print(['password', 'publickey'])\"",
])('%j stays as it is', (command) => {
  expect(said(command, command, 'bash', { HOME: 'me' })).toEqual({ summary: command, error: command })
})

it('masks a short password as a word, and leaves the words that hold it', () => {
  expect(said('echo 1 | ssh pi@10.0.0.1 sudo -S ls 2>&1', 'exit 127').summary).toBe(
    'echo *** | ssh pi@10.0.0.1 sudo -S ls 2>&1',
  )
  expect(said('mysql -ptest && pytest', 'pytest: bad password test')).toEqual({
    summary: 'mysql -p*** && pytest',
    error: 'pytest: bad password ***',
  })
})

it('masks a word that is saved under the name of a secret', () => {
  expect(said(`echo ${SECRET} > ~/.vault_password`, SECRET)).toEqual({
    summary: 'echo *** > ~/.vault_password',
    error: '***',
  })
})

it('masks a secret that a command takes from its environment', () => {
  const env = { ROVER: SECRET, API_TOKEN: 'made-up-token', HOME: '/home/me' }
  const { error } = said('sshpass -p $ROVER ssh pi $API_TOKEN $HOME', `${SECRET} made-up-token /home/me`, 'bash', env)
  expect(error).toBe('*** *** /home/me')
})

it('masks the start of a long command by what its end does', () => {
  const command = `p=${SECRET}\ncat > a.txt <<EOF\n${'a line\n'.repeat(20_000)}EOF\necho $p | sudo -S ls`
  expect(said(command, SECRET)).toMatchObject({ summary: expect.stringMatching(/^p=\*\*\* cat/), error: '***' })
})

it("masks what any tool was given, in that tool's error", () => {
  const args = { url: 'http://h/?token=made-up-1', login: { user: 'me', pass: 'made-up-2' } }
  expect(redact('made-up-1 made-up-2 me', secretsOfCall({ tool: 'mcp_db', args }, {}))).toBe('*** *** me')
})

it('parses no ordinary command', () => {
  const ordinary = [
    'git diff HEAD~2 | head',
    'sudo systemctl status arm | tail',
    'docker ps -a && gh pr list',
    'curl -s -H "Authorization: Bearer made-up" http://h',
    `python3 -c "print(['key', 'token'])"`,
  ]
  vi.mocked(parseScript).mockClear()
  for (const command of ordinary) said(command, 'failed')
  expect(parseScript).not.toHaveBeenCalled()
  said('mysql -pmade-up', 'failed')
  expect(parseScript).toHaveBeenCalled()
})

it('has no program twice with the same condition and places', () => {
  const rows = PROGRAMS.flatMap(({ names, ...row }) => names.split(' ').map((name) => JSON.stringify([name, row])))
  expect(new Set(rows).size).toBe(rows.length)
})

describe('any password', () => {
  const signs = fc.string({ unit: fc.constantFrom(...' !"#$%&\'()*+,-./:;<=>?@[\\]^_`{|}~aZ5é密'), maxLength: 6 })
  const passwords = fc.tuple(signs, signs).map(([a, b]) => `Zq7${a}xK2${b}vW9`)
  const leaks = (text) => /Zq7|xK2|vW9/i.test(text)

  const single = (text) => `'${text.replaceAll("'", "'\\''")}'`
  const double = (text) => `"${text.replace(/["$`\\]/g, '\\$&')}"`
  const bare = (text) => text.replace(/[^\w\n]/g, '\\$&')
  const quotings = fc.constantFrom(single, double, bare)
  const uses = fc.constantFrom(
    'mysql -u root -p§ db',
    'sshpass -p § ssh pi@rover',
    'nmcli dev wifi connect "Lab 5G" password §',
    'htpasswd -b users me §',
    'lftp -u me,§ h',
    'curl -u me:§ h',
    'gh secret set A --body §',
    'tool --password §',
    'env PW=§ tool',
    'echo § | sudo -S ls',
  )
  const wrappers = fc.constantFrom(
    (command) => `cd /opt && ${command} || true`,
    (command) => `ssh pi@rover ${single(command)}`,
    (command) => `docker exec db sh -c ${double(command)}`,
    (command) => `bash <<'END${command.length}'\n${command}\nEND${command.length}\n:`,
  )
  const echoes = fc.constantFrom(
    (text) => text,
    single,
    encodeURIComponent,
    (text) => encodeURIComponent(encodeURIComponent(text)),
    (text) => new URLSearchParams({ q: text }).toString(),
    (text) => JSON.stringify(JSON.stringify(text)),
    (text) =>
      JSON.stringify(text).replace(/[^ -~]|[<>&]/g, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`),
    (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&#34;'),
  )

  it('is masked however it is quoted, wrapped and echoed', () => {
    const wraps = fc.array(wrappers, { maxLength: 2 })
    const property = fc.property(passwords, quotings, uses, wraps, echoes, (password, quote, use, around, echo) => {
      const command = around.reduce((inner, wrap) => wrap(inner), use.split('§').join(quote(password)))
      const { summary, error } = said(command, `rejected ${echo(password)} at once`)
      expect(leaks(`${summary} ${error}`), `${command}\n${summary}\n${error}`).toBe(false)
      expect(error).toMatch(/^rejected .* at once$/)
    })
    fc.assert(property, { seed: 1, numRuns: 1500 })
  })

  it('cannot be decoded from what is left of base64', () => {
    const property = fc.property(passwords, fc.string({ maxLength: 7 }), (password, user) => {
      const { error } = said(`PW=${single(password)} run`, Buffer.from(`${user}:${password}`).toString('base64'))
      const [before, after] = error.split('***')
      expect(Buffer.from(before, 'base64').length).toBeLessThanOrEqual(user.length + 1)
      expect(after).toMatch(/^=*$/)
    })
    fc.assert(property, { seed: 1, numRuns: 300 })
  })

  it('is not cut in two by an excerpt', () => {
    const long = SECRET.repeat(60)
    const known = secretsOfCall({ tool: 'bash', args: { command: `PW=${long} run` } }, {})
    const property = fc.property(fc.nat(400), fc.integer({ min: 1, max: 5 }), (lead, times) => {
      expect(leaks(excerpt('x'.repeat(lead) + `${long} `.repeat(times), 200, known))).toBe(false)
    })
    fc.assert(property, { seed: 1, numRuns: 100 })
  })
})

it('reads any text without throwing', () => {
  const pieces = [
    ...'\'"`\\$(){}[]|;&<>,=%\n ',
    '<<E',
    'sudo -S',
    'echo',
    'mysql -p',
    'PW=',
    '\ud800',
    '%ed%a0%80',
    'İ',
  ]
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 40 }).map((parts) => parts.join(''))
  const property = fc.property(texts, fc.constantFrom('bash', 'pwsh'), (text, tool) => {
    expect(said(text, text, tool).summary.length).toBeLessThanOrEqual(2000)
  })
  fc.assert(property, { seed: 1, numRuns: 2000 })
})

it('masks the whole of a PowerShell text that has a doubled quote in it', () => {
  expect(said(`$pw='it''s${SECRET}'`, '', 'pwsh').summary).toBe("$pw='***'")
})
