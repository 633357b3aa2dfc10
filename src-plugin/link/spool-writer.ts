import { closeSync, constants, openSync, truncateSync, writeFileSync } from 'node:fs'
import { ensurePrivateFolder } from '#shared/node/paths'
import { spoolFile } from '#shared/node/spool'
import type { SpoolHeader } from '#shared/node/spool-header'
import { ifPossible } from '../contain'

export interface SpoolWriter {
  /** The size of the lines in it. */
  readonly bytes: number
  /** False when the line could not be written whole. */
  append(line: string): boolean
  /** Forgets every line. False when it could not. */
  empty(): boolean
}

/** The file is opened for each batch, so the hub may delete it at any time, on Windows too. */
export function createSpoolWriter(folder: string, header: SpoolHeader): SpoolWriter {
  const file = spoolFile(folder, header.instance.id)
  const headerLine = JSON.stringify(header)
  let created = false

  function open(): number {
    const existing = created ? ifPossible(() => openSync(file, constants.O_WRONLY | constants.O_APPEND)) : undefined
    if (existing !== undefined) return existing
    ensurePrivateFolder(folder)
    // Where the file is there but could not be opened, this fails too rather than empty it.
    const flag = created ? 'wx' : 'w'
    writeFileSync(file, headerLine, { mode: 0o600, flag })
    created = true
    writer.bytes = 0
    return openSync(file, 'a')
  }

  const writer = {
    bytes: 0,
    append(line: string) {
      const descriptor = ifPossible(open)
      if (descriptor === undefined) return false
      try {
        // The line break comes first, so that a torn line cannot spoil the next.
        const data = Buffer.from(`\n${line}`)
        writeFileSync(descriptor, data)
        writer.bytes += data.length
        return true
      } catch {
        return false
      } finally {
        ifPossible(() => closeSync(descriptor))
      }
    },
    empty() {
      ifPossible(() => {
        truncateSync(file, Buffer.byteLength(headerLine))
        writer.bytes = 0
      })
      return writer.bytes === 0
    },
  }
  return writer
}
