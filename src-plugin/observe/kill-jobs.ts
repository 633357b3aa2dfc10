import { attempt } from '../contain'
import type { HostAgent, HostContext, HostJob } from '../host'

const KILLING = 'killing a job'
const LOOK_MS = 25
/** Far longer than anyone waits for the answer. */
const MAX_LOOKS = 60_000 / LOOK_MS

export interface Killing {
  ids: string[]
  /** Resolves when they have all ended. */
  ended: Promise<void>
}

/** Kills the agent's background jobs, or those of them that are `wanted`. DSH tells the model of no job that was killed. */
export function killJobs(
  host: () => HostContext,
  agent: HostAgent,
  reason: string,
  wanted: (id: string) => boolean = () => true,
): Killing {
  const registry = attempt(KILLING, () => host().get('jobs'))
  const caller = registry?.events ? agent.id : agent
  // The list has the jobs that belong to nobody too.
  const isAlive = ({ status, owner, ownerSession = owner }: HostJob) =>
    ownerSession === agent.id && (status === 'running' || status === 'stopping')
  const alive = () => attempt(KILLING, () => registry?.list(caller).filter(isAlive)) ?? []

  const jobs = alive().filter(({ id }) => wanted(id))
  const ids = jobs.map(({ id }) => id)
  for (const { id, status } of jobs)
    if (status === 'running') attempt(KILLING, () => registry?.kill(id, caller, reason))

  async function untilEnded() {
    for (let looks = 0; looks < MAX_LOOKS && alive().some(({ id }) => ids.includes(id)); looks++) {
      await new Promise((resolve) => setTimeout(resolve, LOOK_MS).unref())
    }
  }
  return { ids, ended: untilEnded() }
}
