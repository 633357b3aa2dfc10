import { SearchX } from 'lucide-react'
import { activityMessages } from '#shared/messages/dashboard-activity'
import { kitMessages } from '#shared/messages/dashboard-kit'
import { sessionsMessages } from '#shared/messages/dashboard-sessions'
import { OUTCOMES } from '#shared/outcome'
import type { Outcome } from '#shared/outcome'
import { DAY, MINUTE } from '#shared/time'
import { CallTable } from '../activity/call-table'
import { useCall } from '../store/hub'
import { useMessages } from '../store/language'
import { usePaged, useQuery } from '../store/query'
import { ExportMenu } from '../ui/export-menu'
import { EmptyState, Loaded } from '../ui/feedback'
import { SearchInput, Select } from '../ui/form'
import { Card } from '../ui/layout'
import { ShowLatest } from '../ui/show-latest'
import { useKept, useSearch } from './search'

type OutcomeChoice = Outcome | 'all' | 'notOk'

function outcomesOf(choice: OutcomeChoice): Outcome[] | undefined {
  if (choice === 'all') return undefined
  return choice === 'notOk' ? OUTCOMES.filter((outcome) => outcome !== 'ok') : [choice]
}

/** With no `spanMs`, every call that is kept. */
export function CallList({ session, spanMs }: { session?: string; spanMs?: number }) {
  const m = useMessages(sessionsMessages)
  const activity = useMessages(activityMessages)
  const kit = useMessages(kitMessages)
  const call = useCall()
  const search = useSearch('search')
  const [chosen, setOutcome] = useKept('outcome')
  const outcome = [...OUTCOMES, 'notOk' as const].find((choice) => choice === chosen) ?? 'all'
  const [tool, setTool] = useKept('tool')
  const range = spanMs ? { spanMs } : undefined
  const filter = { session, range, search: search.words, tool: tool || undefined, outcomes: outcomesOf(outcome) }
  const calls = usePaged('history.calls', filter, { topics: ['activity'], throttleMs: search.words ? 2000 : 100 })
  const used = useQuery(
    'activity.board',
    { session, range: range ?? { spanMs: 30 * DAY }, ignoreReset: true },
    { throttleMs: MINUTE },
  )
  const tools = new Set([
    tool,
    ...(used.data?.tools ?? []).map(({ name }) => name),
    ...(calls.data ?? []).map((one) => one.tool),
  ])

  const actions = (
    <>
      <ShowLatest list={calls} />
      <SearchInput label={m.searchCalls} {...search.input} />
      <Select<OutcomeChoice>
        aria-label={activity.call.outcome}
        value={outcome}
        onChange={setOutcome}
        options={[
          { value: 'all', label: m.allOutcomes },
          { value: 'notOk', label: m.notOk },
          ...OUTCOMES.map((value) => ({ value, label: kit.outcome[value] })),
        ]}
      />
      <Select
        aria-label={activity.call.tool}
        value={tool}
        onChange={setTool}
        options={[...tools.add('')].sort().map((value) => ({ value, label: value || m.allTools }))}
      />
      <ExportMenu<string>
        name="belfry-calls"
        page={(format, cursor, signal) => call('history.exportCalls', { ...filter, format, cursor }, signal)}
      />
    </>
  )
  const empty = (
    <EmptyState icon={SearchX} title={m.noMatch}>
      {m.noMatchHelp}
    </EmptyState>
  )
  return (
    <Card title={m.tabs.calls} actions={actions} flush>
      <Loaded query={calls}>
        {(rows) => (
          <CallTable
            key={calls.listKey}
            label={m.tabs.calls}
            calls={rows}
            naming={rows.some((row) => row.session !== (session ?? null))}
            maxHeight="max(320px, 100vh - 140px)"
            empty={empty}
            onEndReached={calls.loadMore}
          />
        )}
      </Loaded>
    </Card>
  )
}
