import type { Duplex } from 'node:stream'
import { createSignal } from '#shared/signal'
import type { CoreContext } from '../../kernel/context'
import type { OwnSide, Viewer } from './viewer'

/** A laptop that has gone to sleep leaves its connection behind, so past this the oldest is closed. */
const MAX_VIEWERS = 32

/** The other computers that are reading this one. Their code is loaded when the first comes. */
export function createViewers(context: CoreContext, hub: string) {
  const viewers = new Map<Duplex, Viewer | undefined>()
  const changed = createSignal()

  return {
    /** The latest first, as it is the likeliest to be awake. */
    list: (): Viewer[] => [...viewers.values()].filter((viewer) => viewer !== undefined).reverse(),
    onChange: changed.on,
    async accept(socket: Duplex, side: OwnSide): Promise<void> {
      const { serveViewer } = await import('./viewer')
      if (socket.destroyed) return
      if (viewers.size >= MAX_VIEWERS) [...viewers.keys()][0]?.destroy()
      viewers.set(socket, undefined)
      socket.once('close', () => {
        if (viewers.get(socket)) context.log.write('computers', 'Another computer has stopped reading this one')
        viewers.delete(socket)
        changed.emit()
      })
      function onViewer(viewer: Viewer) {
        if (!viewers.get(socket)) context.log.write('computers', 'Another computer is reading this one')
        viewers.set(socket, viewer)
        changed.emit()
      }
      serveViewer(socket, context, { ...side, hub, onViewer })
    },
  }
}
