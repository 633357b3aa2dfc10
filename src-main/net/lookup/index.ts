import type { LookupAddress } from 'node:dns'
import { lookup } from 'node:dns/promises'
import type { LookupFunction } from 'node:net'
import { startHelper } from './helper-process'
import { createResolver, type Resolve } from './resolver'

/** A hosts file may list only one family for localhost, while the server listens on the other. */
const LOOPBACK = [
  { address: '127.0.0.1', family: 4 },
  { address: '::1', family: 6 },
]
const PATIENCE_MS = 300
const MAX_REMEMBERED_NAMES = 1000

/** Callers share a lookup that is under way, and use a name's last addresses when a new answer is slow. */
export function createLookup(resolve: Resolve): LookupFunction {
  const pending = new Map<string, Promise<LookupAddress[]>>()
  const remembered = new Map<string, LookupAddress[]>()

  async function ask(hostname: string): Promise<LookupAddress[]> {
    try {
      const addresses = await resolve(hostname)
      if (remembered.size >= MAX_REMEMBERED_NAMES) remembered.clear()
      remembered.set(hostname, addresses)
      return addresses
    } catch (error) {
      remembered.delete(hostname)
      throw error
    } finally {
      pending.delete(hostname)
    }
  }

  function addressesOf(hostname: string): Promise<LookupAddress[]> {
    if (hostname === 'localhost') return Promise.resolve(LOOPBACK)
    const answer = pending.get(hostname) ?? ask(hostname)
    pending.set(hostname, answer)
    const last = remembered.get(hostname)
    if (!last) return answer
    return new Promise((settle, reject) => {
      const patience = setTimeout(settle, PATIENCE_MS, last)
      void answer.then(settle, reject).finally(() => clearTimeout(patience))
    })
  }

  return (hostname, options, callback) => {
    addressesOf(hostname.toLowerCase()).then(
      (addresses) => {
        const [first] = addresses
        if (options.all || !first) callback(null, addresses)
        else callback(null, first.address, first.family)
      },
      (error: NodeJS.ErrnoException) => callback(error, []),
    )
  }
}

/** One for the whole process, like its threads. libuv has 4 by default, and keeps half of them for files. */
export const sharedLookup = createLookup(
  createResolver({
    resolveHere: (hostname) => lookup(hostname, { all: true }),
    lookupsHere: Math.floor((Number(process.env.UV_THREADPOOL_SIZE ?? 4) || 1) / 2),
    startHelper,
  }),
)
