import { readFile, stat } from 'node:fs/promises'
import { codeOf, messageOf } from '#shared/errors'
import { decodeText } from '#shared/node/json-file'
import { Trouble } from './trouble'

const MAX_MEBIBYTES = 16

/**
 * Reads a key, certificate or SSH file. Undefined when there is none. A pipe or a device, such as the /dev/null that is
 * a common UserKnownHostsFile, counts as none.
 */
export async function readSetupFile(path: string): Promise<string | undefined> {
  try {
    const found = await stat(path)
    if (!found.isFile()) return undefined
    if (found.size > MAX_MEBIBYTES * 2 ** 20) throw new Error(`> ${MAX_MEBIBYTES} MiB`)
    return decodeText(await readFile(path))
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined
    throw new Trouble('config', (say) => say.unreadableFile(path, codeOf(error) ?? messageOf(error)))
  }
}
