import { createHash, randomBytes } from 'node:crypto'
import { unlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { codeOf } from '#shared/errors'
import { remove } from '#shared/node/paths'

/**
 * The sandbox forbids writing to Belfry's folder, so a file there proves that the user is asking. The agent can read
 * the folder, so the file is empty and is named by the hash of a secret that only its writer knows.
 */
const proofFile = (home: string, secret: string) =>
  join(home, `proof-${createHash('sha256').update(secret).digest('hex')}`)

export async function withUserProof<T>(home: string, send: (secret: string) => Promise<T>): Promise<T> {
  const secret = randomBytes(32).toString('base64url')
  writeFileSync(proofFile(home, secret), '', { mode: 0o600, flag: 'wx' })
  try {
    return await send(secret)
  } finally {
    await remove(proofFile(home, secret))
  }
}

/** What writing to Belfry's folder gives from inside a sandbox. */
export const isWriteRefused = (error: unknown): boolean => ['EACCES', 'EPERM', 'EROFS'].includes(codeOf(error) ?? '')

/** A proof is good once. */
export function redeemUserProof(home: string, secret: string): boolean {
  try {
    unlinkSync(proofFile(home, secret))
    return true
  } catch {
    return false
  }
}
