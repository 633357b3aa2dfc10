import type { Board } from '#shared/api/activity'
import { activityMessages } from '#shared/messages/dashboard-activity'
import { kitMessages } from '#shared/messages/dashboard-kit'
import { sandboxMessages } from '#shared/messages/dashboard-sandbox'
import { useProjectName } from '../activity/project-name'
import { useMessages } from '../store/language'
import { useNow } from '../store/visibility'
import { useFormat } from '../ui/format'
import { Badge, OUTCOME_TONES, StatusMark } from '../ui/status'

const LINES = 7
const MAX_RUNNING_LINES = 4

/** The latest calls as a terminal would show them: oldest at the top, and what is running at the bottom. */
export function Preview({ board, frozenAt }: { board: Board; frozenAt: number | null }) {
  const m = useMessages(sandboxMessages)
  const kit = useMessages(kitMessages)
  const format = useFormat()
  const ticking = useNow()
  const now = frozenAt ?? ticking
  const running = board.inFlight.slice(0, MAX_RUNNING_LINES)
  const finished = board.recent.slice(0, LINES - running.length).reverse()
  const { waitingFor } = useMessages(activityMessages)
  const projectName = useProjectName()
  // The bar speaks for the lines below it, so with several folders each line names its own.
  const folders = [...new Set([...finished, ...running].flatMap(({ cwd }) => cwd || []))]
  const isMixed = folders.some((folder) => folder !== board.root)
  const place = (cwd: string | null) =>
    isMixed && cwd && <span className="muted" title={cwd}>{`${projectName(cwd)} › `}</span>
  return (
    <section className="preview" aria-label={m.preview}>
      <div className="preview-bar">
        <Badge tone={board.sandboxMode === 'danger-full-access' ? 'warning' : 'idle'}>
          {place(board.root)}
          {board.sandboxMode ?? m.unknownMode}
        </Badge>
        <span className="mono truncate grow" title={isMixed ? folders.join('\n') : (board.root ?? undefined)}>
          {isMixed ? folders.map(projectName).join(' · ') : board.root}
        </span>
        <span>{board.uptimeMs === null ? m.offline : m.up(format.span(board.uptimeMs))}</span>
        <Badge tone={board.inFlightCount ? 'working' : 'idle'}>{m.inFlight(board.inFlightCount)}</Badge>
      </div>
      <ol className="preview-lines mono">
        {finished.map((call) => (
          <li key={call.id}>
            <time className="muted">{format.moment(call.at)}</time>
            <StatusMark tone={OUTCOME_TONES[call.outcome]} label={kit.outcome[call.outcome]} size={12} past />
            <span className="truncate" title={call.error ?? call.summary}>
              {place(call.cwd)}
              <span className="preview-tool">{call.tool}</span> {call.summary}
              {call.code && (
                <span className="toned" data-tone={OUTCOME_TONES[call.outcome]}>
                  {` ${call.code}`}
                </span>
              )}
              {call.error && <span className="muted">{` ${call.error}`}</span>}
            </span>
            <span className="muted">{format.duration(call.latencyMs)}</span>
          </li>
        ))}
        {running.map((call, index) => (
          <li key={`running ${index}`}>
            <time className="muted">{format.moment(call.startedAt)}</time>
            <StatusMark tone={call.waitsFor ? 'waiting' : 'working'} size={12} />
            <span className="truncate" title={call.summary}>
              {place(call.cwd)}
              {call.waitsFor && (
                <span className="toned" data-tone="waiting">
                  {waitingFor[call.waitsFor]}
                </span>
              )}
              {call.waitsFor !== 'question' && <span className="preview-tool">{`${call.tool} `}</span>}
              {call.summary}
            </span>
            <span className="preview-tool">{format.elapsed(now - call.startedAt)}</span>
          </li>
        ))}
      </ol>
      {!finished.length && !running.length && <p className="preview-empty muted">{m.noCalls}</p>}
    </section>
  )
}
