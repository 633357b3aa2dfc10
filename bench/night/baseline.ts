import { HOUR, MINUTE, SECOND } from '#shared/time'
import { runsOf, within } from '../../src-main/alerts/testing/fleet'
import type { Heard } from './replay'
import type { Night } from './scenario'

// Alertmanager's defaults: `group_wait`, `group_interval` and `repeat_interval`.
const GROUP_WAIT = 30 * SECOND
const GROUP_INTERVAL = 5 * MINUTE
const REPEAT_INTERVAL = 4 * HOUR

interface Group {
  flushAt: number
  firing: Set<string>
  resolved: Set<string>
  /** What its last message said. */
  told: Record<'firing' | 'resolved', string[]>
  toldAt: number
  serial: number
}

const newGroup = (at: number, serial: number): Group => {
  const told = { firing: [], resolved: [] }
  return { flushAt: at + GROUP_WAIT, firing: new Set(), resolved: new Set(), told, toldAt: at, serial }
}

/** When each check's alert starts and stops firing, with Belfry's own thresholds. */
function changesOf(night: Night) {
  const streaks = new Map<string, { firing: boolean; against: number }>()
  const ofChecks = runsOf(night).flatMap(({ at, device: { id, host, raiseAfter }, failures }) => {
    const streak = streaks.get(id) ?? { firing: false, against: 0 }
    streaks.set(id, streak)
    streak.against = failures.length > 0 === streak.firing ? 0 : streak.against + 1
    if (streak.against < (streak.firing ? 2 : raiseAfter)) return []
    Object.assign(streak, { firing: !streak.firing, against: 0 })
    return { at, group: host ?? 'this computer', name: id, firing: streak.firing }
  })
  const ofAgent = Object.entries(night.agent).flatMap(([name, { from, to }]) => [
    { at: from, group: 'agent', name, firing: true },
    { at: to, group: 'agent', name, firing: false },
  ])
  return [...ofChecks, ...ofAgent].sort((a, b) => a.at - b.at)
}

/**
 * A model of Alertmanager, grouping by host and sending resolves. A group is looked at after its wait and then at each
 * interval. It sends one message if an alert is firing or resolved that its last message did not say was.
 */
export function replayBaseline(night: Night): Heard {
  const heard: Heard = { messages: 0, reminders: 0, said: [], agentToldAt: {} }
  const groups = new Map<string, Group>()
  const changes = changesOf(night)

  function flush(name: string, group: Group, at: number) {
    const { told } = group
    const [firing, resolved] = [[...group.firing], [...group.resolved]]
    const isNews = firing.length
      ? firing.some((alert) => !told.firing.includes(alert)) || resolved.some((alert) => !told.resolved.includes(alert))
      : told.firing.length > 0
    if (isNews || (firing.length && at - group.toldAt >= REPEAT_INTERVAL)) {
      heard.messages++
      heard.reminders += Number(!isNews)
      for (const alert of [...firing, ...resolved]) {
        heard.said.push({ at, alert: `${group.serial} ${alert}`, isOver: resolved.includes(alert), names: [alert] })
        if (name === 'agent') heard.agentToldAt[alert] ??= at
      }
      Object.assign(group, { told: { firing, resolved }, toldAt: at })
    }
    group.resolved.clear()
    group.flushAt = at + GROUP_INTERVAL
    if (firing.length === 0) groups.delete(name)
  }

  for (let at = 0, next = 0; at < night.lengthMs; at += SECOND) {
    for (let change = changes[next]; change && change.at <= at; change = changes[++next]) {
      const group = groups.get(change.group) ?? newGroup(change.at, next)
      groups.set(change.group, group)
      group[change.firing ? 'firing' : 'resolved'].add(change.name)
      group[change.firing ? 'resolved' : 'firing'].delete(change.name)
    }
    if (night.sleeps.some((sleep) => within(sleep, at))) continue
    for (const [name, group] of groups) if (group.flushAt <= at) flush(name, group, at)
  }
  return heard
}
