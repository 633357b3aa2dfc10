import { resolve } from 'node:path'
import type { Definition } from '#shared/checks/definition'
import type { CheckKind } from '#shared/checks/status'
import { expandHome } from '#shared/node/paths'
import type { Origin } from '../file/plan'
import type { Driver, KindServices, Probe } from '../kind'
import { KINDS } from '../kinds'
import { lazyUserEnvironment } from '../../kernel/user-environment'

export interface Drivers extends KindServices {
  open(definition: Definition, origin: Origin): Promise<Probe>
  close(): Promise<void>
}

/** Loads each kind, and the user's environment, when a check first needs it. */
export function createDrivers(home: string): Drivers {
  const loaded = new Map<CheckKind, Promise<Driver<CheckKind>>>()
  const services = { home, userEnvironment: lazyUserEnvironment() }

  return {
    ...services,
    async open(definition, { folder, source, trustedFiles }) {
      const { kind } = definition
      const driver =
        loaded.get(kind) ?? KINDS[kind]().then(({ createDriver }) => createDriver(services) as Driver<CheckKind>)
      loaded.set(kind, driver)
      return (await driver).open(definition, {
        resolvePath: (path) => resolve(folder, expandHome(path)),
        workspace: source === 'workspace' ? folder : undefined,
        trustedFiles,
      })
    },
    async close() {
      await Promise.allSettled([...loaded.values()].map(async (driver) => (await driver).close?.()))
    },
  }
}
