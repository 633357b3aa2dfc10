import { createPrivateKey, type KeyObject } from 'node:crypto'
import ssh2, { type ParsedKey } from 'ssh2'
import { type Say, Trouble } from '../trouble'
import { readSetupFile } from '../setup-file'

function sshString(value: string | Buffer): Buffer {
  const length = Buffer.alloc(4)
  length.writeUInt32BE(Buffer.byteLength(value))
  return Buffer.concat([length, Buffer.from(value)])
}

/** The unencrypted container of OpenSSH's PROTOCOL.key, which Node cannot export. */
function ed25519ForOpenSsh(key: KeyObject): string {
  const { d = '', x = '' } = key.export({ format: 'jwk' })
  const [seed, point] = [Buffer.from(d, 'base64url'), Buffer.from(x, 'base64url')]
  const publicKey = Buffer.concat([sshString('ssh-ed25519'), sshString(point)])
  const [checkNumbers, padding, keyCount] = [Buffer.alloc(8), Buffer.of(1, 2, 3, 4, 5), Buffer.of(0, 0, 0, 1)]
  const secret = [checkNumbers, publicKey, sshString(Buffer.concat([seed, point])), sshString(''), padding]
  const header = [Buffer.from('openssh-key-v1\0'), sshString('none'), sshString('none'), sshString(''), keyCount]
  const body = Buffer.concat([...header, sshString(publicKey), sshString(Buffer.concat(secret))])
  const label = 'OPENSSH PRIVATE KEY'
  return `-----BEGIN ${label}-----\n${body.toString('base64')}\n-----END ${label}-----`
}

/** ssh2 does not read PKCS#8, which OpenSSL and some cloud consoles write. */
function fromPkcs8(pem: string, passphrase: string | undefined): string {
  const key = createPrivateKey({ key: pem, passphrase: passphrase ?? '' })
  if (key.asymmetricKeyType === 'ed25519') return ed25519ForOpenSsh(key)
  return key.export({ format: 'pem', type: key.asymmetricKeyType === 'ec' ? 'sec1' : 'pkcs1' }).toString()
}

function parse(text: string, passphrase: string | undefined): ParsedKey | Error {
  try {
    const isPkcs8 = /BEGIN (ENCRYPTED )?PRIVATE KEY/.test(text)
    const parsed = ssh2.utils.parseKey(isPkcs8 ? fromPkcs8(text, passphrase) : text, passphrase)
    return Array.isArray(parsed) ? parsed[0] : parsed
  } catch (error) {
    return error as Error
  }
}

/** Undefined when there is no such file. A `.pub` path stands for the private key beside it. */
export async function readPrivateKey(path: string, passphrase: string | undefined): Promise<ParsedKey | undefined> {
  const beside = path.endsWith('.pub') ? await readSetupFile(path.slice(0, -'.pub'.length)) : undefined
  const text = beside ?? (await readSetupFile(path))
  if (text === undefined) return undefined
  const key = parse(text, passphrase)
  const unusable = (say: Say) => new Trouble('login', say)
  if (!(key instanceof Error)) {
    if (key.isPrivateKey()) return key
    throw unusable((say) => say.keyIsPublic(path))
  }
  if (!/passphrase/.test(key.message) && !text.includes('ENCRYPTED')) throw unusable((say) => say.keyUnsupported(path))
  throw unusable((say) => (passphrase ? say.keyPassphraseWrong(path) : say.keyEncrypted(path)))
}
