import type { ComputerTrial } from '#shared/api/computers'
import type { ComputerConfig } from '#shared/config/computers'
import type { Language } from '#shared/messages/define'
import type { Hello } from '#shared/wire/relay'
import { LinkFault, tokenOf } from '../near/fault'
import { openLine } from '../near/line'
import { CONNECT_WITHIN_MS } from '../near/link'
import type { LinkParts } from '../near/link'
import { openWay } from '../near/way'
import type { Way } from '../near/way'
import { compareVersions } from '../versions'
import { lookAround } from './look-around'

interface Trial extends Pick<LinkParts, 'ssh'> {
  language: Language
  /** The token of a host key that the person has vouched for. */
  accept: string | undefined
  admit(hello: Hello): void
}

async function greet(way: Way, row: ComputerConfig): Promise<Hello> {
  const pipe = await way.open(AbortSignal.timeout(CONNECT_WITHIN_MS), Date.now())
  return new Promise((resolve, reject) => {
    const line = openLine(pipe, {
      hasOwnCommand: row.command !== undefined,
      secrets: way.secrets,
      onHello: (hello) => (line.close(), resolve(hello)),
      onFrame() {},
      onEnd: reject,
    })
  })
}

async function reach(way: Way, row: ComputerConfig, accept?: string): Promise<Hello> {
  try {
    return await greet(way, row)
  } catch (error) {
    if (!(error instanceof LinkFault)) throw error
    const { key } = error.more
    if (key && tokenOf(key) === accept) {
      await way.acceptKey?.(key)
      return reach(way, row)
    }
    // The person's own shell may have a newer Node too.
    const mayBeElsewhere = error.kind === 'notInstalled' || (error.kind === 'noNode' && row.command === undefined)
    const seen = mayBeElsewhere ? await lookAround(way) : undefined
    throw seen && (error.kind === 'notInstalled' || seen.kind === 'notOnPath') ? seen : error
  }
}

/** Connects once, and says what was found or what is missing. */
export async function tryComputer(row: ComputerConfig, trial: Trial): Promise<Omit<ComputerTrial, 'mistakes'>> {
  const { language } = trial
  let way: Way | undefined
  try {
    way = await openWay(row, trial.ssh)
    const hello = await reach(way, row, trial.accept)
    trial.admit(hello)
    const { version, hostname } = hello
    return { found: { version, hostname, ...compareVersions(row.id, version, language) }, trouble: null }
  } catch (error) {
    if (!(error instanceof LinkFault)) throw error
    return { found: null, trouble: error.view(language) }
  } finally {
    way?.close()
  }
}
