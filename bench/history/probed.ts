import type { Belfry } from '../../e2e/support/belfry'

/** Starts `belfry serve`. `longestStall` is how long its main thread was held, at most, since the last call. */
export async function serveProbed(belfry: Belfry) {
  const server = await belfry.serve({
    env: { NODE_OPTIONS: `--import=${new URL('stall-probe.mjs', import.meta.url)}` },
  })
  let count = 0
  async function longestStall() {
    server.child.kill('SIGUSR2')
    const [, ms, unqueuedMs, cpuMs] = await server.waitForOutput(
      new RegExp(`stall ${++count}: (\\S+) ms, (\\S+) ms with a core, (\\S+) ms`),
    )
    return { ms: Number(ms), unqueuedMs: Number(unqueuedMs), cpuMs: Number(cpuMs) }
  }
  return { server, longestStall }
}
