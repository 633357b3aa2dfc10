import { resolve } from 'node:path'
import { definitionSchema } from '#shared/checks/definition'
import type { Language } from '#shared/messages/define'
import type { CreateDriver, Reading } from '../../kind'

/** Opens checks on one driver, with no scheduler between the test and the kind. */
export function createProbes(createDriver: CreateDriver<any>, home: string, env: NodeJS.ProcessEnv) {
  const driver = createDriver({ home, userEnvironment: async () => env })
  const closers: (() => void)[] = []
  function open(definition: Record<string, unknown>) {
    const probe = driver.open(definitionSchema.parse(definition) as never, {
      resolvePath: (path) => resolve(home, path),
    })
    closers.push(() => probe.close?.())
    const read = (timeoutMs = 20_000, language: Language = 'en'): Promise<Reading & { data?: any }> =>
      probe.read({ signal: AbortSignal.timeout(timeoutMs), timeoutMs, language })
    /** The reasons of one run on one line; empty when it passed. */
    const reasons = async (timeoutMs?: number) =>
      ((await read(timeoutMs)).faults ?? []).map((fault) => fault.reason).join(' | ')
    return { probe, read, reasons }
  }
  return { open, close: () => closers.forEach((close) => close()) }
}
