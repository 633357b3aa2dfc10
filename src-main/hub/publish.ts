import { existsSync, writeFileSync } from 'node:fs'
import { codeOf, messageOf } from '#shared/errors'
import { readHubFile } from '#shared/node/hub-file'
import type { HubFile } from '#shared/node/hub-file'
import { onFileChange } from '#shared/node/json-file'
import { savePrivateCopy } from '#shared/node/write-file'
import type { Dispose } from '#shared/signal'
import type { Log } from '../kernel/log'

/** Every version of the file has this length, so that one can be written over another. */
const FILE_BYTES = 512
const RETRY_MS = 5000

function write(file: string, hub: HubFile): void {
  const text = `${JSON.stringify(hub, null, 2).padEnd(FILE_BYTES - 1)}\n`
  try {
    savePrivateCopy(file, text)
  } catch (error) {
    if (codeOf(error) !== 'ENOSPC' || !existsSync(file)) throw error
    // A full disk has no room for a new copy, and that is when a monitor is wanted most.
    writeFileSync(file, text, { flag: 'r+' })
  }
}

/** Writes the file by which the hub is found, and writes it again whenever it is deleted or spoilt. */
export function publishHub(file: string, hub: HubFile, log: Log): Dispose {
  let retry: NodeJS.Timeout | undefined
  function restore() {
    clearTimeout(retry)
    if (readHubFile(file)) return
    try {
      write(file, hub)
      log.write('hub', `${file} was deleted or damaged, and has been written again`)
    } catch (error) {
      log.write('hub', `${file} is gone, and cannot be written again: ${messageOf(error)}`)
      retry = setTimeout(restore, RETRY_MS).unref()
    }
  }
  write(file, hub)
  const stop = onFileChange(file, restore)
  return () => {
    clearTimeout(retry)
    stop()
  }
}
