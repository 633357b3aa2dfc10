import { createHash } from 'node:crypto'
import { readFileSync, renameSync } from 'node:fs'
import { codeOf, messageOf } from '#shared/errors'
import { alertMessages } from '#shared/messages/alerts'
import type { Language } from '#shared/messages/define'
import { writePrivateFile } from '#shared/node/write-file'
import { fromVersion1 } from './migrate'
import type { World } from './moment'
import { emptyState } from './state'
import type { AlertState } from './state'

const VERSION = 2
const SAVE_DELAY_MS = 250
const RETRY_DELAY_MS = 30_000

export interface AlertStore {
  /** As it was when the app last ran. */
  loaded: AlertState
  saveSoon(): void
  /** Saves now, if anything waits to be saved. */
  flush(): void
  problems(language: Language): string[]
}

// Only Belfry writes this file, so a checksum proves its shape.
const checksum = (json: string) => createHash('sha1').update(json).digest('hex')

function read(file: string, world: World): AlertState {
  const { version, sha1, state } = JSON.parse(readFileSync(file, 'utf8'))
  if (sha1 !== checksum(JSON.stringify(state))) throw new Error('not as it was written')
  if (version === 1) return fromVersion1(state, world)
  if (version !== VERSION) throw new Error('written by a newer version')
  return state
}

interface Owner {
  current(): AlertState
  onProblem(): void
}

/** Never throws: alerts go on from memory when their file is corrupt or the disk is full. */
export function openStore(file: string, world: World, { current, onProblem }: Owner): AlertStore {
  let loaded = emptyState()
  let setAside: string | undefined
  let failure: string | undefined
  let timer: NodeJS.Timeout | undefined
  try {
    loaded = read(file, world)
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') moveAside()
  }

  function moveAside() {
    try {
      renameSync(file, `${file}.unreadable`)
      setAside = `${file}.unreadable`
    } catch (error) {
      failure = codeOf(error) ?? messageOf(error)
    }
  }

  function flush() {
    if (!timer) return
    clearTimeout(timer)
    timer = undefined
    const before = failure
    try {
      const json = JSON.stringify(current())
      writePrivateFile(file, `{"version":${VERSION},"sha1":"${checksum(json)}","state":${json}}\n`)
      failure = undefined
    } catch (error) {
      failure = codeOf(error) ?? messageOf(error)
      timer = setTimeout(flush, RETRY_DELAY_MS).unref()
    }
    if (failure !== before) onProblem()
  }

  return {
    loaded,
    saveSoon: () => void (timer ??= setTimeout(flush, SAVE_DELAY_MS).unref()),
    flush,
    problems(language) {
      const t = alertMessages[language]
      return [...(setAside ? [t.setAside(setAside)] : []), ...(failure ? [t.notSaved(failure)] : [])]
    },
  }
}
