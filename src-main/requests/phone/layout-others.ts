import type { SessionView } from '#shared/api/activity'
import type { RequestView } from '#shared/api/requests'
import { labelled as located, splitId } from '#shared/computer-ids'
import { alertMessages } from '#shared/messages/alerts'
import { cliMessages } from '#shared/messages/cli'
import { phoneMessages } from '#shared/messages/phone'
import { describeState } from '#shared/messages/session-state'
import { printable } from '#shared/printable'
import { isActive } from '#shared/session-state'
import { clip } from '../../channels/adapters/text'
import type { Subject } from './choices'
import {
  alertButtons,
  deviceButtons,
  isLive,
  mayBeMoving,
  offer,
  present,
  projectOf,
  quoted,
  resumeButtons,
  sessionButtons,
  statusButton,
} from './layout-parts'
import type { Layout, Scene } from './layout-parts'
import { requestSubject } from './layout-request'
import { topSession } from './situation'

const MAX_LISTED = 8
const MAX_GIST_LENGTH = 80

const liveSessions = ({ sessions }: Scene) =>
  sessions
    .filter((session) => !session.subagent && isLive(session))
    .sort((a, b) => Number(isActive(b)) - Number(isActive(a)) || b.lastActiveAt - a.lastActiveAt)

const nameOf = (session: SessionView, scene: Scene) =>
  located(present(projectOf(session.cwd, scene), session.title).join(' · '), session)

function lineOf(session: SessionView, scene: Scene): string {
  const { language } = scene
  const { todos, status } = session
  const progress = todos && phoneMessages[language].todos(todos.done, todos.total)
  const state = describeState(session, language) ?? cliMessages[language].sessionStates[status]
  const { labelled, comma } = alertMessages[language]
  return labelled(nameOf(session, scene), present(state, progress).join(comma))
}

/** Enough to tell it from the others. Its own message has the whole. */
function gistOf({ folder, text }: RequestView, scene: Scene): string {
  const gist = clip(printable(text.replace(/\s+/g, ' ')), MAX_GIST_LENGTH)
  return alertMessages[scene.language].labelled(projectOf(folder, scene), gist)
}

/** A message about one session takes follow-ups, and says so. */
function about(session: SessionView | undefined, scene: Scene) {
  const reply = scene.takesText && isLive(session) ? { session: session.id } : undefined
  return { reply, hint: reply && phoneMessages[scene.language].replyToTell, buttons: sessionButtons(session, scene) }
}

export function layOutAlert({ words, alerts, session }: Extract<Subject, { kind: 'alert' }>, scene: Scene): Layout {
  const { buttons: labels } = phoneMessages[scene.language]
  const lines = present(scene.note, ...words.lines)
  if (words.event === 'test') return { words: { ...words, lines }, rows: [[offer(labels.ping, { do: 'ping' })]] }
  // When a check fails and one agent is at work, that is the one to stop.
  const places = alerts.map((id) => splitId(id).computer ?? null)
  const working = liveSessions(scene).filter(
    (one) => isActive(one) && (places.length === 0 || places.includes(one.computer ?? null)),
  )
  const named = about(topSession(scene, session), scene)
  const buttons = session === null && working.length === 1 ? sessionButtons(working[0], scene) : named.buttons
  const resuming = resumeButtons(alerts, scene)
  return {
    words: { ...words, lines: present(...lines, named.hint) },
    rows: [
      ...deviceButtons(scene.devices.filter(mayBeMoving), scene),
      alertButtons(alerts, scene),
      resuming.length > 0 ? resuming : buttons,
      statusButton(scene),
    ],
    reply: named.reply,
  }
}

const lastMessageOf = (session: SessionView | undefined, { includeReplies, language }: Scene) =>
  includeReplies && session?.lastMessage ? [phoneMessages[language].lastMessage, ...quoted(session.lastMessage)] : []

export function layOutSession(id: string, scene: Scene): Layout {
  const t = alertMessages[scene.language]
  const session = topSession(scene, id)
  const { reply, hint, buttons } = about(session, scene)
  const title = session ? lineOf(session, scene) : t.labelled(id, cliMessages[scene.language].sessionStates.ended)
  const place = [t.computer(session?.computer ?? scene.computer), session && t.project(session.cwd)]
  const lines = present(scene.note, ...place, hint, ...lastMessageOf(session, scene))
  return { words: { event: 'raised', severity: 'info', title, lines }, rows: [buttons], reply }
}

export function layOutStatus(scene: Scene): Layout {
  const { language, summary, devices, alerts } = scene
  const [t, common] = [phoneMessages[language], alertMessages[language]]
  const sessions = liveSessions(scene)
  const requests = scene.requests.filter(({ ending }) => !ending)
  const only = sessions.length === 1 ? sessions[0] : undefined
  const { reply, hint, buttons } = about(only, scene)
  const few = (lines: string[]) =>
    present(...lines.slice(0, MAX_LISTED), lines.length > MAX_LISTED && common.andMore(lines.length - MAX_LISTED))
  const lines = present(
    scene.note,
    common.computer(scene.computer),
    ...few(requests.map((request, index) => `${index + 1}. ${gistOf(request, scene)}`)),
    ...few(alerts.flatMap(({ title, request }) => (requests.some(({ id }) => id === request) ? [] : `! ${title}`))),
    ...few(summary.problems.map((problem) => `! ${problem}`)),
    ...few(sessions.map((session) => `· ${lineOf(session, scene)}`)),
    ...few(devices.map(({ id, state }) => `· ${common.labelled(id, t.devices[state])}`)),
    hint,
    ...lastMessageOf(only, scene),
  )
  const severity = summary.overall === 'critical' ? 'critical' : alerts.length ? 'warning' : 'info'
  const show = (label: string, subject: Subject) => [offer(label, { do: 'show', subject })]
  return {
    words: { event: 'raised', severity, title: summary.headline, lines },
    rows: [
      ...requests
        .slice(0, MAX_LISTED)
        .map((request, index) =>
          show(
            t.buttons.answer(index + 1, located(projectOf(request.folder, scene), request)),
            requestSubject(request, scene, language),
          ),
        ),
      ...(only
        ? [buttons]
        : sessions
            .slice(0, MAX_LISTED)
            .map((session) => show(nameOf(session, scene), { kind: 'session', id: session.id }))),
      ...deviceButtons(devices, scene),
      alertButtons(
        alerts.flatMap(({ id, kind }) => (kind === 'waiting' ? [] : id)),
        scene,
      ),
    ],
    reply,
  }
}
