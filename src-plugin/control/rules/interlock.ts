import { contextMessages } from '#shared/messages/context-model'
import { controlModelMessages } from '#shared/messages/control-model'
import type { Language } from '#shared/messages/define'
import { countsAsOk, isFresh, readingOf } from '#shared/rules/check-states'
import type { CheckStates } from '#shared/rules/check-states'
import type { Rule } from '#shared/rules/rule'
import { describeData, SHORT_DATA } from '../../context/check-data'
import { quoted } from '../../quote'
import type { Link, PluginServices } from '../../services'
import { sentences } from '../wording'

/** What the app last said counts for nothing once it has gone. */
const liveReadings = (link: Link, cwd: string) => (link.state === 'open' ? link.readings(cwd) : [])

export const isCheckOk = (link: Link, cwd: string, id: string): boolean =>
  countsAsOk({ readings: liveReadings(link, cwd) }, id)

/** Whether an interlock would let a call through, with no help from its grace period. */
export const isOpen = ({ link, observer }: PluginServices, cwd: string, { id, unless }: Rule): boolean =>
  !observer.drives.news.isOwed(id) && unless.every((check) => isCheckOk(link, cwd, check))

/** No wait brings back a check that is missing or disabled. */
export function isWorthWaiting(link: Link, cwd: string, { unless }: Rule): boolean {
  const readings = link.readings(cwd)
  return link.state !== 'open' || unless.every((id) => (readingOf(readings, id)?.state ?? 'disabled') !== 'disabled')
}

/** Why a check does not count as ok, with its reading. */
export function explainCheck(link: Link, cwd: string, id: string, language: Language): string {
  const t = controlModelMessages[language].reading
  const reading = readingOf(link.readings(cwd), id)
  const name = quoted(id)
  const why = () => {
    if (link.state !== 'open') return t.appClosed(name)
    if (!reading) return t.missing(name)
    if (reading.state === 'disabled') return t.disabled(name)
    if (reading.ageMs !== null && !isFresh(reading)) return t.old(name, Math.round(reading.ageMs / 1000))
    if (reading.state === 'failing') return t.failing(name, quoted(reading.reasons.join('; '), 200))
    return t.unknown(name, reading.cause ?? 'pending')
  }
  const data = describeData(contextMessages[language], reading?.data ?? {}, SHORT_DATA)
  return sentences(why(), data.length > 0 && t.data(contextMessages[language].list(data)))
}

/** Remembers when each check last counted as ok, by this process's clock, for the rules that give a grace period. */
export class Grace {
  readonly #link: Link
  #okAt = new Map<string, number>()

  constructor(link: Link) {
    this.#link = link
  }

  look(folders: Iterable<string>, ids: string[], now: number): void {
    const okAt = new Map<string, number>()
    for (const cwd of folders) {
      for (const id of ids) {
        const at = isCheckOk(this.#link, cwd, id) ? now : this.#okAt.get(`${cwd}\0${id}`)
        if (at !== undefined) okAt.set(`${cwd}\0${id}`, at)
      }
    }
    this.#okAt = okAt
  }

  statesIn(cwd: string, now: number): CheckStates {
    const sinceOkMs = (id: string) => now - (this.#okAt.get(`${cwd}\0${id}`) ?? -Infinity)
    return { readings: liveReadings(this.#link, cwd), sinceOkMs }
  }
}
