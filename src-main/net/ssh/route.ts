import { homedir, userInfo } from 'node:os'
import { join, resolve } from 'node:path'
import { expandHome } from '#shared/node/paths'
import { hostAndPort } from '../connect'
import { Trouble } from '../trouble'
import { type HostOptions, inSshFolder, readHostOptions } from './config'

const MAX_JUMPS = 4
const DEFAULT_KEYS = ['id_ed25519', 'id_ecdsa', 'id_rsa']
const WINDOWS_AGENT = '\\\\.\\pipe\\openssh-ssh-agent'

/** What the user says about reaching a host. */
export interface Destination {
  /** `host`, `user@host`, `host:port` or an alias. */
  host: string
  port?: number | undefined
  user?: string | undefined
  keyFile?: string | undefined
  passphrase?: string | undefined
  password?: string | undefined
  hostKey?: string | undefined
  sshConfig: boolean
}

/** Everything that decides a connection. Equal routes share one. */
export interface Route {
  host: string
  port: number
  user: string
  /** Its name in known_hosts. */
  knownAs: string
  knownHostsFiles: string[]
  pinnedKey: string | undefined
  keyFiles: string[]
  /** The key files were named by the user, so a missing one is worth a word. */
  keysNamed: boolean
  /** The agent may only stand in for a key file that cannot be opened. */
  keysOnly: boolean
  agent: string | undefined
  passphrase: string | undefined
  password: string | undefined
  /** Keys wait until the server insists on one: offered first, they could use up its MaxAuthTries. */
  passwordFirst: boolean
  via: Route | undefined
}

type Env = Readonly<Record<string, string | undefined>>

export const nameOf = ({ user, host, port }: Route): string =>
  `${user}@${port === 22 ? host : hostAndPort({ host, port })}`

export function splitDestination(text: string): { alias: string; user?: string; port?: string } {
  const [, user, address = ''] = /^(?:ssh:\/\/)?(?:(.+)@)?(.*)$/s.exec(text.trim()) ?? []
  const [, bracketed, plain, port] = /^(?:\[(.+)\]|([^:]+))(?::(\d+))?$/.exec(address) ?? []
  return { alias: bracketed ?? plain ?? address, user, port }
}

function localUserName(): string {
  try {
    return userInfo().username
  } catch {
    // A container's user may have no entry in /etc/passwd.
    return process.env.USER ?? ''
  }
}

const systemKnownHosts = (env: Env): string =>
  join(process.platform === 'win32' ? (env.ProgramData ?? 'C:\\ProgramData') : '/etc', 'ssh', 'ssh_known_hosts')

function agentOf(setting: string | undefined, expand: (path: string) => string, env: Env): string | undefined {
  if (setting === 'none') return undefined
  if (setting && /^\$\w+$/.test(setting)) return env[setting.slice(1)]
  if (setting && setting !== 'SSH_AUTH_SOCK') return expand(setting)
  return env.SSH_AUTH_SOCK || (process.platform === 'win32' ? WINDOWS_AGENT : undefined)
}

/** `jumps` are the hosts before this one in a ProxyJump list. */
export async function resolveRoute(to: Destination, env: Env, jumps?: string[], depth = 0): Promise<Route> {
  if (depth > MAX_JUMPS) throw new Trouble('config', (say) => say.configTooDeep('ProxyJump', MAX_JUMPS))
  const { alias, ...typed } = splitDestination(to.host)
  const localUser = localUserName()
  const one = (value: string | number | undefined) => (value ? [String(value)] : undefined)
  const given: HostOptions = {
    user: one(to.user ?? typed.user),
    port: one(to.port ?? typed.port),
    proxyjump: one(jumps?.join(',')),
  }
  const options = to.sshConfig ? await readHostOptions(alias, given, localUser) : given

  const host = (options.hostname?.[0]?.replaceAll('%h', alias) ?? alias).toLowerCase()
  const [port, user] = [Number(options.port?.[0] ?? 22), options.user?.[0] ?? localUser]
  const keyAlias = options.hostkeyalias?.[0]?.toLowerCase()
  const tokens = { '%': '%', d: homedir(), h: host, k: keyAlias ?? alias, n: alias, p: port, r: user, u: localUser }
  const expand = (path: string) =>
    resolve(
      homedir(),
      expandHome(path)
        .replace(/\$\{(\w+)\}/g, (whole, name: string) => env[name] ?? whole)
        .replace(/%([%dhknpru])/g, (_, token: keyof typeof tokens) => String(tokens[token])),
    )
  const paths = (list: string[] | undefined) => list?.filter((path) => path !== 'none').map(expand)

  const namedKeys = to.keyFile ? [to.keyFile] : paths(options.identityfile)
  const hops = options.proxyjump?.[0]?.split(',').filter((hop) => hop !== 'none') ?? []
  const lastHop = hops.pop()
  return {
    host,
    port,
    user,
    knownAs: keyAlias ?? (port === 22 ? host : `[${host}]:${port}`),
    knownHostsFiles: [
      ...(paths(options.userknownhostsfile) ?? ['known_hosts', 'known_hosts2'].map(inSshFolder)),
      ...(paths(options.globalknownhostsfile) ?? [systemKnownHosts(env)]),
    ],
    pinnedKey: to.hostKey,
    keyFiles: namedKeys ?? DEFAULT_KEYS.map(inSshFolder),
    keysNamed: namedKeys !== undefined,
    keysOnly: Boolean(to.keyFile) || options.identitiesonly?.[0]?.toLowerCase() === 'yes',
    agent: agentOf(options.identityagent?.[0], expand, env),
    passphrase: to.passphrase,
    password: to.password,
    passwordFirst: to.password !== undefined && !to.keyFile,
    via: lastHop ? await resolveRoute({ host: lastHop, sshConfig: true }, env, hops, depth + 1) : undefined,
  }
}
