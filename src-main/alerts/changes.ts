import { isSilenced, membersOf } from './alert'
import type { Alert, Member } from './alert'
import { checkOf } from './fault'
import type { Moment } from './moment'
import { isHushed } from './pipeline/route'

const MAX_NAMED = 10

const nameOf = ({ fault }: Member) => checkOf(fault)?.id ?? fault.facts.kind

function namesOf(members: Member[]): string {
  const names = [...new Set(members.map(nameOf))]
  return (
    names.slice(0, MAX_NAMED).join(', ') + (names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : '')
  )
}

function whyUntold(alert: Alert, moment: Moment): string {
  if (isSilenced(alert)) return 'it is muted'
  if (isHushed(alert, moment)) return 'these are quiet hours'
  if (!moment.world.channels().some(({ enabled }) => enabled)) return 'no channel is enabled'
  return moment.world.hasDesktop
    ? 'the person is at the desk, or no channel takes this severity'
    : 'no channel takes it'
}

/** What was decided about an alert, in the words of the log. Anything here is also worth saving. */
export function changesOf(before: Alert | undefined, alert: Alert, moment: Moment): string[] {
  const said: string[] = []
  const members = membersOf(alert)
  function say(text: string, differs: (member: Member, was: Member | undefined) => unknown) {
    const those = members.filter((member) => differs(member, before?.members[member.fault.key]))
    if (those.length) said.push(`${namesOf(those)}: ${text}`)
  }

  if (alert.edition !== (before?.edition ?? 0)) {
    const isNews = alert.news.edition === alert.edition
    said.push(!isNews ? 'reminder due' : before?.edition ? 'raised again' : `raised as ${alert.severity}`)
    if (before?.edition) say('is news', ({ edition }) => edition === alert.edition)
    if (before && isSilenced(before) && !isSilenced(alert)) said.push('no longer silenced')
    const isOnItsWay = Object.entries(alert.heard).some(([key, { due }]) => key !== 'toast' && due === alert.edition)
    if (!isOnItsWay) said.push(`held from the channels, as ${whyUntold(alert, moment)}`)
  }
  for (const why of new Set(members.flatMap(({ excuse }) => excuse?.why ?? []))) {
    say(`held, as ${why}`, ({ excuse }, was) => excuse?.why === why && was?.excuse?.why !== why)
  }
  if (alert.asked?.isOpen && !before?.asked?.isOpen)
    said.push(`another computer is asked to send "${alert.asked.event}"`)
  if (!before?.edition) return said
  say(
    'joined',
    ({ ending, edition, excuse }, was) => !ending && (!was || was.ending) && edition < alert.edition && !excuse,
  )
  say(
    'no longer stands for its whole host',
    ({ tellsOutage, ending }, was) => was?.tellsOutage && !tellsOutage && !ending,
  )
  say('the pause of the agent changed', ({ fault }, was) => was && fault.pause?.state !== was.fault.pause?.state)
  if (!alert.resolved) say('over', ({ ending }, was) => ending && !was?.ending)
  if (alert.severity !== before.severity) said.push(`is now ${alert.severity}`)
  if (alert.count !== before.count) said.push(`has happened ${alert.count} times`)
  if (alert.resolved && !before.resolved) {
    const waitSeconds = Math.round((alert.calmAt - moment.steady) / 1000)
    said.push(
      alert.resolved.ending + (waitSeconds > 0 ? `; that is held for up to ${waitSeconds} s, as it may come back` : ''),
    )
  }
  return said
}
