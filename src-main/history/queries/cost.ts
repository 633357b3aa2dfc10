import type { CostReport } from '#shared/api/history'
import type { Prices } from '#shared/config/prices'
import { entryOf } from '../../model/bounded-names'
import { Bill, priceList } from '../../model/pricing'
import { tokenCount } from '../../model/tally'
import { toUsage } from '../store/records'
import type { UsageRow } from '../store/records'
import type { Source } from './source'

const LISTED = 100
const MAX_DEPTH = 32

type SessionRow = [n: number, id: string, owner: string | null, title: string | null, cwd: string]

const dayName = (date: Date) =>
  [date.getFullYear(), date.getMonth() + 1, date.getDate()].map((part) => String(part).padStart(2, '0')).join('-')

function dearest<Key, Label>(bills: Map<Key, Bill>, label: (key: Key) => Label) {
  return Array.from(bills, ([key, bill]) => ({ key, ...bill.spending() }))
    .sort((a, b) => (b.cost.amount ?? 0) - (a.cost.amount ?? 0) || tokenCount(b.tokens) - tokenCount(a.tokens))
    .slice(0, LISTED)
    .map(({ key, ...spending }) => ({ ...label(key), ...spending }))
}

export function cost({ db, now }: Source, query: { days: number; prices: Prices }): CostReport {
  const prices = priceList(query.prices)
  const newBill = () => new Bill(prices)
  const today = new Date(now)
  const days = Array.from({ length: query.days }, (_, index) => {
    const start = new Date(today.getFullYear(), today.getMonth(), today.getDate() - query.days + 1 + index)
    return { day: dayName(start), start: start.getTime(), bill: newBill() }
  })
  const from = days[0]!.start

  // Tens of thousands of rows cross the binding much faster as JSON, one text to a session.
  const rows = db.all<[...SessionRow, usage: string]>(
    `SELECT n, id, owner, title, cwd, (
       SELECT json_group_array(json_array(u.t, model, input, cache_read, cache_write, output))
       FROM usage u WHERE scope = n AND u.t >= ?1
     ) FROM sessions WHERE t >= ?1`,
    from,
  )
  const known = new Map<string, [...SessionRow, ...unknown[]] | undefined>(rows.map((row) => [row[1], row]))
  const find = (id: string) =>
    entryOf(known, id, () => db.all<SessionRow>('SELECT n, id, owner, title, cwd FROM sessions WHERE id = ?', id)[0])

  const total = newBill()
  const [sessions, projects, models] = [new Map<string, Bill>(), new Map<string, Bill>(), new Map<string, Bill>()]
  for (const row of rows) {
    let root: [...SessionRow, ...unknown[]] = row
    for (let depth = 0; root[2] !== null && depth < MAX_DEPTH; depth++) root = find(root[2]) ?? root
    for (const usage of (JSON.parse(row[5]) as UsageRow[]).map(toUsage)) {
      const amount = prices.costOf(usage)
      total.add(usage, amount)
      days.findLast(({ start }) => start <= usage.at)!.bill.add(usage, amount)
      entryOf(sessions, root[1], newBill).add(usage, amount)
      entryOf(projects, root[4], newBill).add(usage, amount)
      entryOf(models, usage.model, newBill).add(usage, amount)
    }
  }
  return {
    total: total.spending(),
    days: days.map(({ day, bill }) => ({ day, ...bill.spending() })),
    projects: dearest(projects, (cwd) => ({ cwd })),
    sessions: dearest(sessions, (id) => ({ id, title: find(id)![3], cwd: find(id)![4] })),
    models: dearest(models, (model) => ({ model })),
  }
}
