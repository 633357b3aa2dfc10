import { createHash, createHmac } from 'node:crypto'
import { appendFile } from 'node:fs/promises'
import { Trouble } from '../trouble'
import { readSetupFile } from '../setup-file'
import { matchesPatterns } from './patterns'
import type { Route } from './route'

export interface HostKey {
  /** The host's name in known_hosts. */
  host: string
  type: string
  fingerprint: string
  base64: string
}

/** The only refusal that the user may overrule. */
export class UnknownHostKey extends Trouble {
  readonly key: HostKey

  constructor(key: HostKey) {
    super('hostKeyUnknown', (say) => say.hostKeyUnknown(key.host, key.fingerprint))
    this.key = key
  }
}

interface Entry {
  file: string
  revoked: boolean
  type: string
  base64: string
}

export interface KnownHost {
  /** The key types on record. Asking for those first keeps a host with several keys from looking changed. */
  types: string[]
  /** Undefined when the key is the right one. */
  refusal(key: Buffer): Trouble | undefined
}

function names(hosts: string, name: string): boolean {
  const [, salt, hash] = /^\|1\|(.+)\|(.+)$/.exec(hosts) ?? []
  if (salt) return createHmac('sha1', Buffer.from(salt, 'base64')).update(name).digest('base64') === hash
  return matchesPatterns(hosts.split(','), name)
}

function entriesFor(name: string, file: string, text: string): Entry[] {
  return text.split(/[\r\n]/).flatMap((line) => {
    const [, marker, hosts, type, base64] = /^(@\S+\s+)?([^#@\s]\S*)\s+(\S+)\s+(\S+)/.exec(line.trim()) ?? []
    const revoked = marker?.trim() === '@revoked'
    // ssh2 cannot ask for a host certificate, so @cert-authority lines say nothing about the key that it gets.
    return hosts && type && base64 && (revoked || !marker) && names(hosts, name) ? { file, revoked, type, base64 } : []
  })
}

function describeKey(host: string, key: Buffer): HostKey {
  const digest = createHash('sha256').update(key).digest('base64').replace(/=+$/, '')
  const type = key.toString('latin1', 4, 4 + key.readUInt32BE(0)).replace(/[^\w@.-]/g, '')
  return { host, type, fingerprint: `SHA256:${digest}`, base64: key.toString('base64') }
}

/** `acceptedFile` holds the keys that were accepted in Belfry. */
export async function readKnownHost(route: Route, acceptedFile: string): Promise<KnownHost> {
  const files = [...route.knownHostsFiles, acceptedFile]
  const texts = await Promise.all(files.map(readSetupFile))
  const lookUp = (name: string) => files.flatMap((file, index) => entriesFor(name, file, texts[index] ?? ''))
  const exact = lookUp(route.knownAs)
  const known = exact.filter((entry) => !entry.revoked)
  // As in OpenSSH, an entry without the port can vouch for a key but cannot make one look changed.
  const portless = route.knownAs.startsWith('[') ? lookUp(route.host) : []
  const vouching = known.length > 0 ? known : portless.filter((entry) => !entry.revoked)

  return {
    types: vouching.map((entry) => entry.type),
    refusal(bytes) {
      const key = describeKey(route.knownAs, bytes)
      const { host, fingerprint } = key
      const isThisKey = (entry: Entry) => entry.base64 === key.base64
      if ([...exact, ...portless].some((entry) => entry.revoked && isThisKey(entry))) {
        return new Trouble('hostKeyRevoked', (say) => say.hostKeyRevoked(host, fingerprint))
      }
      if (route.pinnedKey) {
        const differs = route.pinnedKey !== fingerprint
        return differs ? new Trouble('hostKeyChanged', (say) => say.hostKeyNotPinned(host, fingerprint)) : undefined
      }
      if (vouching.some(isThisKey)) return undefined
      const [old] = known
      if (!old) return new UnknownHostKey(key)
      return new Trouble('hostKeyChanged', (say) => say.hostKeyChanged(host, fingerprint, old.file))
    },
  }
}

export async function rememberHostKey(acceptedFile: string, { host, type, base64 }: HostKey): Promise<void> {
  // Hashed, so that no character in a name can act as a wildcard or separator.
  const salt = createHash('sha1').update(base64).digest()
  const hashed = `|1|${salt.toString('base64')}|${createHmac('sha1', salt).update(host).digest('base64')}`
  await appendFile(acceptedFile, `\n${hashed} ${type} ${base64} ${encodeURI(host)}\n`, { mode: 0o600 })
}
