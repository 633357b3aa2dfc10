import { pricesSchema } from '#shared/config/prices'
import { HOUR, MINUTE } from '#shared/time'
import type { PluginEvent } from '#shared/wire/events'
import { LiveState } from '../../src-main/model/live-state'
import { priceList } from '../../src-main/model/pricing'
import { openKeeper } from '../history/fill'
import { alertOf } from '../history/report'
import { createTraffic } from '../history/traffic'
import { createInputs, listOf } from './inputs'
import type { Inputs } from './inputs'

const CALLS_IN_A_TURN = 40
const TURN_MS = 20 * MINUTE

/** One turn, with a pause or a refusal now and then, and any ending. */
function turnOf(inputs: Inputs, session: string, from: number, turn: number): PluginEvent[] {
  const { below, pick, words, path, command } = inputs
  const traffic = createTraffic(1 + below(1e6))
  const [begin, end] = [from, from + TURN_MS].map((at) => ({ at, session })) as [Of, Of]
  const calls = listOf(CALLS_IN_A_TURN, (index) => from + (index * TURN_MS) / CALLS_IN_A_TURN)
  const [total, done] = [6, 4 + below(3)]
  const items = listOf(total, (index) => ({ text: words(40), status: index < done ? 'done' : 'pending' }) as const)
  const files = listOf(below(30), () => ({ path: path(), status: 'added', added: below(90), removed: 0 }) as const)
  const commits = listOf(below(4), () => ({ hash: String(below(1e9)).padEnd(40, 'f'), subject: words(50) }))
  const troubles: PluginEvent[][] = [
    [],
    [{ type: 'rule-hit', ...end, rule: 'deploy', effect: 'denied', tool: 'bash', summary: command(60) }],
    [
      { type: 'hold', ...end, at: end.at - MINUTE, paused: true, by: 'sessionCost' },
      { type: 'hold', ...end, paused: false },
    ],
  ]
  return [
    { type: 'turn-start', ...begin, turn },
    ...calls.flatMap((at) => [traffic.call(session, at), traffic.usage(session, at)]),
    ...pick(troubles),
    { type: 'todos', ...end, done, total, items },
    { type: 'changes', ...end, since: from, source: 'git', files, commits },
    { type: 'message', ...end, text: words(100 + below(1500)) + pick(['.', '。', '?']) },
    { type: 'turn-end', ...end, turn, reason: pick(['completed', 'completed', 'aborted']), durationMs: TURN_MS },
  ]
}

type Of = { at: number; session: string }

/** Writes a history of the last ten hours, with this many sessions and as many alerts. */
export function fillNight(file: string, count: number, seed: number): void {
  const now = Date.now()
  const start = now - 10 * HOUR
  const take = openKeeper(file, start)
  const [inputs, traffic] = [createInputs(seed), createTraffic(seed)]
  const state = new LiveState(priceList(pricesSchema.parse({})))
  const instance = state.instance({ id: 'night', pid: 1, startedAt: start, pluginVersion: '0' })
  for (let number = 0; number < count; number++) {
    const [session, from] = [`night-${number}`, start + Math.floor((number * 8 * HOUR) / count)]
    const turns = listOf(1 + inputs.below(4), (turn) => turnOf(inputs, session, from + turn * TURN_MS, turn + 1))
    const events = [traffic.session(session, from), ...turns.flat()]
    events.push({ type: 'session-end', at: events.at(-1)!.at, session })
    instance.through += events.length
    take({ op: 'write', write: { kind: 'alert', alert: alertOf(inputs.below(1000), from) } }, now)
    take({ op: 'write' }, now, state.apply(instance, events, now))
  }
  take({ op: 'close' }, now, state.end(instance, now, now).fold)
}
