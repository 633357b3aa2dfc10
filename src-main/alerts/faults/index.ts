import type { Standing } from '../alert'
import { checkOf } from '../fault'
import type { Ending, Fault } from '../fault'
import type { Moment } from '../moment'
import type { AlertState } from '../state'
import { checkEnding, checkFaults } from './checks'
import { computerFaults } from './computers'
import { deviceFaults } from './devices'
import { listeningEnding, listeningFaults } from './listening'
import { hasExpired } from './reported'
import { isGone, sessionFaults } from './sessions'
import { channelFaults, fileFaults } from './set-up'

/** The first stage: everything that is wrong at this moment. */
export function findFaults(state: AlertState, standing: Standing, moment: Moment): Fault[] {
  const { memory, recipients } = state
  return [
    ...checkFaults(memory, standing, moment),
    ...sessionFaults(memory, standing, moment),
    ...Object.values(memory.reported).filter((fault) => !hasExpired(fault, moment.now)),
    ...deviceFaults(moment),
    ...computerFaults(memory, moment),
    ...fileFaults(moment),
    ...channelFaults(recipients, moment),
    ...listeningFaults(memory, standing, moment),
  ].filter(({ facts }) => !moment.settings.ignore.includes(facts.kind))
}

/** Why a fault is no longer there. */
export function endingOf({ memory, recipients }: AlertState, fault: Fault, { settings, world }: Moment): Ending {
  const { kind } = fault.facts
  const check = checkOf(fault)
  if (settings.ignore.includes(kind)) return 'withdrawn'
  if (check) return checkEnding(memory, fault, check.key)
  if (fault.facts.kind === 'computer') {
    const { computer } = fault.facts
    return world.computers?.().some(({ id }) => id === computer) ? 'recovered' : 'withdrawn'
  }
  // Only a stop that was owed and is done shows that a device is still.
  if (fault.facts.kind === 'device') return fault.facts.alarm.stop ? 'recovered' : 'expired'
  if (fault.facts.kind === 'channel' && fault.facts.trouble) return listeningEnding(fault.facts, world)
  if (kind === 'channel') {
    const { dead, deliveredAt } = recipients[fault.key] ?? {}
    return deliveredAt && !dead ? 'recovered' : 'withdrawn'
  }
  // A headless run is gone moments after its answer, and one that got none has not recovered.
  const answered = fault.facts.kind === 'waiting' && fault.facts.answered
  if (answered && answered.outcome !== 'cancelled') return answered.via ? 'recovered' : 'expired'
  if (kind === 'waiting' || kind === 'stalled')
    return isGone(world.session(fault.source ?? '')) ? 'expired' : 'recovered'
  return fault.key in memory.reported ? 'expired' : 'recovered'
}
