import { connectTo } from '../../net/connect'
import { toHttpError } from '../../net/errors'
import type { CreateDriver } from '../kind'

export const createDriver: CreateDriver<'tcp'> = () => ({
  open({ host: written, port }) {
    const host = written.replace(/^\[(.*)\]$/, '$1')
    return {
      host,
      async read({ signal, language }) {
        try {
          const socket = await connectTo(host, port, signal)
          socket.destroy()
          return { data: { host, port, open: true } }
        } catch (error) {
          const faults = [{ id: 'unreachable', reason: toHttpError(error).describe(language) }]
          return { data: { host, port, open: false }, unjudged: true, faults }
        }
      },
    }
  },
})
