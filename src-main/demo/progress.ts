import type { Language } from '#shared/messages/define'
import { demoProgressMessages } from '#shared/messages/demo-progress'
import { MINUTE } from '#shared/time'
import type { PluginEvent } from '#shared/wire/events'
import type { ChangedFile, Todo } from '#shared/wire/progress-events'

const FILES: ChangedFile[] = [
  { path: 'config/wheels.yaml', status: 'modified', added: 4, removed: 4 },
  { path: 'docs/drift.png', status: 'added', added: null, removed: null },
  { path: 'src/odometry/filter.cpp', status: 'modified', added: 86, removed: 31 },
  { path: 'src/odometry/legacy_ticks.h', status: 'deleted', added: 0, removed: 42 },
  { path: 'src/odometry/slip.cpp', status: 'renamed', from: 'src/slip.cpp', added: 9, removed: 2 },
  { path: 'test/test_drift.py', status: 'added', added: 58, removed: 0 },
]
const HASHES = ['4f1c9a7e0b', '9be203d51c', 'c07d41e9a2', '18ab6f3370', 'e52c90b7d4']

export function todos(session: string, at: number, texts: string[], done: number): PluginEvent {
  const statusAt = (index: number): Todo['status'] => (index < done ? 'done' : index === done ? 'active' : 'pending')
  const items = texts.map((text, index) => ({ text, status: statusAt(index) }))
  return { type: 'todos', at, session, done, total: texts.length, current: texts[done], items }
}

export function changes(
  session: string,
  at: number,
  files: ChangedFile[],
  subjects: string[],
  firstHash = 0,
): PluginEvent {
  const commits = subjects.map((subject, index) => ({ hash: HASHES[firstHash + index]!, subject }))
  return { type: 'changes', at, session, since: 0, source: 'git', files, commits }
}

/** How far the sessions that are still open have come. */
export function presentProgress(start: number, language: Language): PluginEvent[] {
  const t = demoProgressMessages[language]
  return [
    todos('tuning', start - 4 * MINUTE, t.tuning.todos, 3),
    changes('tuning', start - 5 * MINUTE, FILES, t.tuning.commits),
    { type: 'compaction', at: start - 30 * MINUTE, session: 'tuning' },
    { type: 'message', at: start - 4 * MINUTE, session: 'tuning', text: t.tuning.message },
    todos('release', start - 3 * MINUTE, t.release, 2),
  ]
}

/** What a session of that many days ago did just before its turn ended: most finish, some ask, and some give up. */
export function lastWords(session: string, day: number, at: number, call: number, language: Language): PluginEvent[] {
  const t = demoProgressMessages[language]
  const ending = day % 10 === 1 ? 'gaveUp' : day % 10 === 2 ? 'asked' : 'finished'
  const drive = { at, session, tool: 'bash', summary: 'ros2 run rover drive_square --laps 3' }
  const refusal: PluginEvent[] = [
    { type: 'rule-hit', ...drive, rule: 'rover', effect: 'denied', interlock: 'rover-battery' },
    { type: 'call', ...drive, call, outcome: 'blocked', bytesIn: 60, bytesOut: 0 },
  ]
  return [
    ...(ending === 'gaveUp' ? refusal : []),
    todos(session, at, t.earlier, ending === 'finished' ? t.earlier.length : 2),
    changes(session, at, FILES.slice(2 + (day % 4)), ending === 'gaveUp' ? [] : t.tuning.commits.slice(1)),
    { type: 'message', at, session, text: t.closing[ending] },
  ]
}
