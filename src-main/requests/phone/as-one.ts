import type { MethodName } from '#shared/api/methods'
import type { Whereabouts } from '#shared/api/whereabouts'
import { fullId, labelled, splitId } from '#shared/computer-ids'
import type { Call } from './situation'

export type CallAnywhere = (method: MethodName, params: unknown, computer?: string) => Promise<unknown>
type Row = Whereabouts & Record<string, unknown>

/** The fields of each list's rows that hold ids. */
const IDS_IN: Partial<Record<MethodName, string[]>> = {
  'requests.list': ['id', 'session'],
  'activity.sessions': ['id', 'parent'],
  'devices.list': ['id'],
  'alerts.open': ['id', 'session', 'request'],
}

/** The parameter that says which row an action is for. */
const TARGET_OF: Partial<Record<MethodName, string>> = {
  'requests.answer': 'id',
  'agents.tell': 'session',
  'agents.command': 'session',
  'alerts.acknowledge': 'id',
  'alerts.snooze': 'id',
  'alerts.resume': 'id',
  'devices.halt': 'id',
  'devices.afterStop': 'session',
}

function withFullIds(row: Row, fields: string[]): Row {
  const ids = fields.flatMap((field) =>
    typeof row[field] === 'string' ? [[field, fullId(row[field], row.computer)]] : [],
  )
  return { ...row, ...Object.fromEntries(ids) }
}

/** The API as if all computers were one: a list has every computer's rows, and an action goes where its id is from. */
export function asOneComputer(call: CallAnywhere): Call {
  async function callAnywhere(method: MethodName, params: Record<string, unknown>) {
    const [fields, target] = [IDS_IN[method], TARGET_OF[method]]
    if (fields) {
      const rows = ((await call(method, { all: true })) as Row[]).map((row) => withFullIds(row, fields))
      return method === 'alerts.open' ? rows.map((row) => ({ ...row, title: labelled(String(row.title), row) })) : rows
    }
    if (!target) return call(method, params)
    if (typeof params[target] !== 'string') return call(method, { ...params, all: true })
    const { id, computer } = splitId(params[target])
    return call(method, { ...params, [target]: id }, computer)
  }
  return callAnywhere as Call
}
