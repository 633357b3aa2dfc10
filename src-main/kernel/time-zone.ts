import { stampOf } from '#shared/node/json-file'

const MONTH_MS = 30 * 86_400_000

/**
 * Node reads the system's time zone once for each thread. The function that this returns reads it again if it may have
 * changed, and says whether it has. A worker needs `SHARE_ENV` for it. A zone that `TZ` names is left alone.
 */
export function followTimeZone(): () => boolean {
  const start = Date.now()
  // Offsets tell zones apart as far as it matters, and asking for a name would load the locale data.
  const offsets = () =>
    Array.from({ length: 12 }, (_, month) => new Date(start + month * MONTH_MS).getTimezoneOffset()).join()
  let known = offsets()
  let seenStamp: string | undefined

  return () => {
    if (process.env.TZ !== undefined) return false
    // Where this is a copy and not a link, reading the zone searches the whole database for its name.
    const stamp = process.platform === 'win32' ? undefined : stampOf('/etc/localtime')
    if (stamp !== undefined && stamp === seenStamp) return false
    seenStamp = stamp
    // Any change to this variable, even one that changes nothing, makes Node ask the system again.
    delete process.env.TZ
    const before = known
    known = offsets()
    return known !== before
  }
}
