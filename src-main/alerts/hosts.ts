import { SECOND } from '#shared/time'
import { isLoopback } from '../net/loopback'

/** Its services come and go one by one, so they are not taken together as another host's are. */
export const isThisComputer = (host: string): boolean => ['localhost', '127.0.0.1', '::1'].includes(host)

/** Reached over a network. */
export const isRemote = (host: string | undefined): boolean => host !== undefined && !isLoopback(host)

/** How far apart the parts of one outage may begin: a device takes a moment to go down. */
export const onsetSlack = (host: string | undefined): number => (isRemote(host) ? 10 : 3) * SECOND
