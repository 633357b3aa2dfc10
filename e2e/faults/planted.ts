import type { Belfry } from '../support/belfry'
import type { Dsh } from '../support/dsh'
import type { Handler, HttpServer } from '../support/http'
import { bash } from '../support/scripts'
import { expect } from '../support/test'

/** In every planted secret, and in nothing else. */
export const SECRET_MARK = 'Zq7x'
const secret = (name: string) => `${SECRET_MARK}${name}9f`
const key = (prefix: string, name: string) => `${prefix}${secret(name).padEnd(36, 'k')}`

/** Markup, then a terminal's title and screen codes, a reversal of the text, and a forged line. */
export const MARKUP = '<i id=planted>&amp;</i>'
const UNRULY = `${MARKUP}\u001b]0;x\u0007\u009b2J\u202eup\nCheck door: ok`

/** In the definitions of a check, a rule and a channel, but in nothing that they report. */
export const DEFINITION_MARK = 'onlydefined'

/** Has neither a telling name nor a known shape. */
export const APP_ENV = { ROBOT_ID: secret('env'), ROBOT_SITE: `a b/(${secret('site')})!` }

/** Writes checks and settings whose every input holds a secret. Each `near-…` word stands beside one. */
export async function plantInSettings(belfry: Belfry, httpServer: (handler?: Handler) => Promise<HttpServer>) {
  const robot = await httpServer(({ headers, url }) => ({
    mode: `near-reply ${UNRULY}`,
    log: `near-log password=${secret('reply')}`,
    api_key: secret('field'),
    [UNRULY]: 1,
    echo: {
      url,
      login: headers.authorization,
      id: `near-env ${headers['x-robot']} ${headers['x-api-key']}`,
      unknown: url.split('=')[1],
      tried: atob(headers.authorization!.slice('Basic '.length)),
      env: [{ name: 'DB_PASSWORD', value: secret('pair') }],
      wifi: { pass: secret('wifi') },
      said: `near-pair ${secret('pair')} ${secret('wifi')} ${new URLSearchParams({ site: String(headers['x-site']) })}`,
      time_to_first_token: 0.21,
    },
  }))
  const hook = await httpServer()
  const refusing = await httpServer(({ url }, response) => void response.writeHead(403).end(`near-refusal ${url}`))
  const login = `ops:${secret('login')}`
  const often = { intervalSeconds: 1, timeoutMs: 30_000, alert: { raiseAfter: 1 } }
  await belfry.writeChecks([
    {
      id: 'robot',
      kind: 'http',
      url: `${robot.url.replace('//', `//${login}@`)}/near-url?access_token=${secret('query')}`,
      headers: {
        'x-api-key': secret('header'),
        'x-robot': '${env:ROBOT_ID}',
        'x-site': '${env:ROBOT_SITE}',
        'x-note': DEFINITION_MARK,
      },
      expect: {
        mode: { equals: 'docked' },
        log: { equals: '' },
        api_key: { equals: '' },
        'echo.said': { equals: '' },
        'echo.env[0].value': { equals: '' },
        'echo.time_to_first_token': { max: 0.1 },
      },
      ...often,
    },
    {
      id: 'probe',
      kind: 'command',
      command: [
        'sh',
        '-c',
        'echo "near-stderr $0 $1 ${0#*=} $DB_PASSWORD" >&2; exit 3',
        `--token=${secret('argv')}`,
        '${env:ROBOT_ID}',
      ],
      env: { NOTE: DEFINITION_MARK, DB_PASSWORD: secret('variable') },
      ...often,
    },
    { id: 'mistyped', kind: 'http', url: `htp://${login}@127.0.0.1:1/` },
  ])
  await belfry.writeConfig({
    channels: [
      { id: 'ops', kind: 'webhook', url: `${hook.url}/${DEFINITION_MARK}?token=${secret('hook')}` },
      { id: 'refusing', kind: 'webhook', url: `${refusing.url}/services/${secret('path')}/\${env:ROBOT_ID}` },
    ],
    alerts: { escalateAfterMinutes: 0, ignore: ['file', 'channel', 'loss', 'struggling'], budgets: { dayTokens: 1 } },
    plugin: { feedforward: [{ id: 'no-flash', pattern: `^flash|${DEFINITION_MARK}`, action: 'deny' }] },
  })
  return { robot, hook, refusing, encodedLogin: btoa(login) }
}

/** How programs are given a password. A function stands in for each, and fails with what it was given. */
const LOGINS = {
  mysql: `mysql -u root \\\n  -p${secret('mysql')}`,
  nmcli: `nmcli dev wifi connect "Lab 5G" password ${secret('nmcli')}`,
  ssh: `echo ${secret('sudo')} | ssh pi@rover sudo -S true`,
  migrate: `migrate 'app:${secret('dsn')}@tcp(db:3306)/x'`,
  python3: `python3 -c "run(['sshpass','-p','${secret('list')}'])"`,
  htpasswd: `htpasswd -b users me ${secret('htpasswd')}; mosquitto_passwd() { return 4; }; mosquitto_passwd -b f me ${secret('mqtt')}`,
  vault: `PW=${secret('pw')}; vault login ${secret('vault')} "-note=$PW"`,
  lftp: `lftp -u me,'${secret('lftp')} two'`,
}
export const FROM_LOGINS = Object.keys(LOGINS).map((name) => `near-${name}:`)

const loginCalls = Object.entries(LOGINS).flatMap(([name, command]) => [
  bash(`${name}() { echo near-${name}: "$@" $(cat) >&2; return 4; }; exec </dev/null; ${command}`),
  // Without a success in between, the control loop would step in.
  bash(`echo ${name}`),
])

export const PROMPT = `near-prompt ${key('sk-', 'prompt')} go`

/** Has real DSH put secrets in commands, errors, a title, a rule hit and an approval, at which it then waits. */
export async function plantInSession(dsh: Dsh) {
  const escalate = { sandbox_permissions: 'danger-full-access', justification: `near-why 密码：${secret('why')}` }
  const failing = bash(
    `=near-formula; echo near-error ${key('ghp_', 'error')} >&2; API_KEY=${secret('named')}; echo "rejected $API_KEY" >&2; exit 3`,
  )
  const web = await dsh.web([
    ...loginCalls,
    bash(`echo near-command '${UNRULY}' -H 'Authorization: Bearer ${secret('bearer')}' db://me:${secret('url')}@db`),
    failing,
    failing,
    failing,
    { ...bash(`flash near-rule --password ${secret('rule')}`), id: 'belfry-rule' },
    ...['status_check', 'runtime_env', 'cybernetics_status', 'cybernetics_snap'].map((tool) => ({
      tool,
      id: `belfry-${tool}`,
    })),
    bash(`echo near-approval sshpass -p ${secret('approval')}`, escalate),
    { http: 401, message: `near-model ${UNRULY} Incorrect API key: ${key('sk-', 'model')}` },
  ])
  return {
    web,
    async runUntilApproval() {
      const session = await web.createSession()
      await session.send(PROMPT)
      const approval = await session.approval()
      expect(approval.reason).toContain(SECRET_MARK)
      await web.rpc('session.rename', { sessionId: session.id, title: `near-title ${UNRULY} token=${secret('t')}` })
      return { session, approval }
    },
  }
}
