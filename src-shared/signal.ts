export type Dispose = () => void

/** Subscribes to one kind of news and returns the way to stop. */
export type Subscribe<T = void> = (listener: (value: T) => void) => Dispose

export interface Signal<T> {
  on: Subscribe<T>
  emit(value: T): void
}

export type Catcher = (where: string, error: unknown) => void

const toConsole: Catcher = (where, error) => console.error(`Error in ${where}:`, error)
let catcher = toConsole

/** Says who hears, in this program, of what listeners throw. The catcher itself must not throw. */
export function catchWith(next: Catcher): Dispose {
  catcher = next
  return () => void (catcher === next && (catcher = toConsole))
}

export const reportCaught: Catcher = (where, error) => catcher(where, error)

/** Calls a listener. What it throws or rejects with goes to the catcher, and never to the caller. */
export function callGuarded<T>(where: string, listener: (value: T) => unknown, value: T): void {
  try {
    const returned = listener(value)
    if (returned instanceof Promise) returned.catch((error: unknown) => catcher(where, error))
  } catch (error) {
    catcher(where, error)
  }
}

/** Its listeners can harm neither one another nor the sender. */
export function createSignal<T = void>(): Signal<T> & { isHeard(): boolean } {
  const listeners = new Set<(value: T) => void>()
  return {
    on(listener) {
      listeners.add(listener)
      return () => void listeners.delete(listener)
    },
    emit(value) {
      for (const listener of listeners) callGuarded('a listener', listener, value)
    },
    isHeard: () => listeners.size > 0,
  }
}
