import { Pause, Play, RotateCcw, SlidersHorizontal } from 'lucide-react'
import { useState } from 'react'
import type { BoardOptions } from '#shared/config/board'
import { sandboxMessages } from '#shared/messages/dashboard-sandbox'
import { shellMessages } from '#shared/messages/dashboard-shell'
import { DAY, SECOND } from '#shared/time'
import { useNeverConnected } from '../activity/never-connected'
import { SessionSelect } from '../activity/session-select'
import { useAction } from '../store/action'
import { useMessages } from '../store/language'
import { useQuery } from '../store/query'
import { useRouteParam } from '../store/route'
import { IconButton } from '../ui/button'
import { ConfirmDialog } from '../ui/dialog'
import { Loaded, Notice } from '../ui/feedback'
import { useFormat } from '../ui/format'
import { Page } from '../ui/layout'
import { pollMsFor, RangePicker } from '../ui/range-picker'
import { BoardView } from './board'
import { CustomizeDialog } from './customize'
import { Welcome } from './welcome'
import './sandbox.css'

/** As many bars as can be told apart in a small card. */
const POINTS = 72

function LiveBoard({ title, options }: { title: string; options: BoardOptions }) {
  const m = useMessages(sandboxMessages)
  const format = useFormat()
  const [session, setSession] = useRouteParam('session')
  const [pausedAt, setPausedAt] = useState<number | null>(null)
  const [dialog, setDialog] = useState<'customize' | 'reset'>()
  const setOptions = useAction('activity.setOptions')
  const reset = useAction('activity.reset')
  const spanMs = options.windowSec * SECOND
  // Days of history cost more to read, and one more call hardly shows in them.
  const throttleMs = options.refreshMs || (spanMs > DAY ? SECOND : undefined)
  const board = useQuery(
    'activity.board',
    { range: { spanMs }, points: POINTS, session: session ?? undefined },
    { throttleMs, pollMs: pollMsFor(spanMs), paused: pausedAt !== null, topics: ['activity', 'agents'] },
  )
  const dropped = useQuery('activity.totals', {}, { throttleMs: 5000 }).data?.droppedEvents
  const close = () => setDialog(undefined)

  async function confirmReset() {
    if (!(await reset.run({}))) return
    setPausedAt(null)
    close()
  }

  const sinceReset =
    board.data && board.data.countedFrom > board.data.from && m.countedFrom(format.moment(board.data.countedFrom))
  const actions = (
    <>
      <SessionSelect value={session} onChange={setSession} />
      <RangePicker value={spanMs} onChange={(ms) => setOptions.run({ windowSec: ms / SECOND })} />
      <div className="button-row">
        <IconButton
          icon={pausedAt ? Play : Pause}
          label={pausedAt ? m.resume : m.pause}
          variant={pausedAt ? 'primary' : 'ghost'}
          onClick={() => setPausedAt(pausedAt ? null : Date.now())}
        />
        <IconButton icon={RotateCcw} label={m.reset} onClick={() => setDialog('reset')} />
        <IconButton icon={SlidersHorizontal} label={m.customize} onClick={() => setDialog('customize')} />
      </div>
    </>
  )
  return (
    <Page title={title} subtitle={pausedAt ? m.pausedAt(format.time(pausedAt)) : sinceReset} actions={actions}>
      {!!dropped && <Notice tone="warning">{m.dropped(format.number(dropped))}</Notice>}
      <Loaded query={board}>
        {(data) => (
          <BoardView
            board={data}
            cards={options.enabled}
            frozenAt={pausedAt}
            onCustomize={() => setDialog('customize')}
          />
        )}
      </Loaded>
      {dialog === 'customize' && <CustomizeDialog options={options} onClose={close} />}
      {dialog === 'reset' && (
        <ConfirmDialog
          title={m.reset}
          action={m.reset}
          pending={reset.pending}
          onConfirm={confirmReset}
          onClose={close}
        >
          <p>{m.resetHelp}</p>
        </ConfirmDialog>
      )}
    </Page>
  )
}

export default function SandboxPage() {
  const title = useMessages(shellMessages).pages.sandbox
  const options = useQuery('activity.options', {}, { topics: ['settings'] })
  const neverConnected = useNeverConnected()
  if (options.data && neverConnected === false) return <LiveBoard title={title} options={options.data} />
  return (
    <Page title={title}>
      <Loaded query={options}>{() => neverConnected && <Welcome />}</Loaded>
    </Page>
  )
}
