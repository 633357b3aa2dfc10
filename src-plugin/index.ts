import { reportCaught } from '#shared/signal'
import { startContext } from './context'
import { startControl } from './control'
import type { HostContext } from './host'
import { createInstance } from './instance'
import type { Instance } from './instance'

export const name = 'belfry'
export const inject = ['tools', 'systemPrompt']

/**
 * A live reload keeps nothing but the module. The instance is kept here, so that a call in flight at that moment still
 * gets one outcome and a pause still holds.
 */
const instances = new WeakMap<object, Instance>()

/** There is no `Config`: DSH refuses to boot on a row that it rejects, so mistakes are reported to the app instead. */
export async function apply(host: HostContext, row?: unknown): Promise<void> {
  let instance: Instance | undefined
  try {
    const root = host.root ?? host
    const earlier = instances.get(root)
    instance = earlier?.alive ? earlier : createInstance(host, row, [startContext, startControl])
    instances.set(root, instance)
    const detach = await instance.attach(host, row)
    host.effect(() => detach)
  } catch (error) {
    // Throwing would stop DSH from booting.
    console.error('Belfry could not start:', error)
    if (instance) reportCaught('the start', error)
  }
}
