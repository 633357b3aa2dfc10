import { fileURLToPath } from 'node:url'
import type { Belfry } from '../../e2e/support/belfry'
import type { Dsh } from '../../e2e/support/dsh'
import { startProcess } from '../../e2e/support/process'
import type { Scratch } from '../../e2e/support/scratch'
import { bash } from '../../e2e/support/scripts'
import { waitFor } from '../../e2e/support/wait'

export const LOADS = ['idle', 'loaded'] as const
export type Load = (typeof LOADS)[number]

const CHECKS = 1000
const AGENTS = 20
/** How long the model thinks before each call. The agents' steps last over half an hour. */
const THINKING_MS = 2000
const STEPS = 1000

export const describeLoad = (load: Load): string =>
  load === 'idle' ? 'idle' : `${CHECKS.toLocaleString('en')} checks and ${AGENTS} agents`

/** The checks to write beside a benchmark's own: HTTP, every 5 s, against a server in a process of its own. */
export async function checksFor(load: Load, scratch: Scratch): Promise<object[]> {
  if (load === 'idle') return []
  const target = fileURLToPath(new URL('../checks/target.ts', import.meta.url))
  const server = startProcess(scratch, process.execPath, ['--import', import.meta.resolve('tsx'), target])
  const [, port] = await server.waitForOutput(/port (\d+)/)
  return Array.from({ length: CHECKS }, (_, index) => ({
    id: `load-${index}`,
    kind: 'http',
    url: `http://127.0.0.1:${port}/${index}`,
    intervalSeconds: 5,
    expect: { 'battery.percent': { min: 20 } },
  }))
}

/** Sets the agents to work in a real DSH of their own. Resolves when they are running and each check has been read. */
export async function startAgentsFor(load: Load, dsh: Dsh, belfry: Belfry): Promise<void> {
  if (load === 'idle') return
  const web = await dsh.web(
    Array.from({ length: STEPS }, (_, step) => ({ ...bash(`echo step ${step}`), delayMs: THINKING_MS })),
  )
  for (let agent = 0; agent < AGENTS; agent++) await (await web.createSession()).send()
  async function isUnderWay() {
    const { checks, sessions } = await belfry.api('app.status')
    const running = sessions.filter(({ status }: { status: string }) => status === 'running')
    return running.length >= AGENTS && checks.every(({ cause }: { cause?: string }) => cause !== 'pending')
  }
  await waitFor('the load', isUnderWay, 120_000)
}
