import { ChevronDown, ChevronUp, GitCommitHorizontal } from 'lucide-react'
import { useState } from 'react'
import type { ReportSession } from '#shared/api/report'
import { progressMessages } from '#shared/messages/progress'
import { reportMessages } from '#shared/messages/report'
import { closingWords, endingCause } from '#shared/progress-text'
import { joined, standingOf } from '#shared/report/words'
import type { ReportWords } from '#shared/report/words'
import { LineCounts } from '../activity/progress'
import { Reply } from '../sessions/reply'
import { useLanguage, useMessages } from '../store/language'
import { hrefOf } from '../store/route'
import { IconButton } from '../ui/button'
import { StatusMark } from '../ui/status'

/** How many of each list show until the person asks for the details. */
const FIRST = 3

interface Props {
  session: ReportSession
  words: ReportWords
}

function Work({ session, words, isWhole }: Props & { isWhole: boolean }) {
  const m = useMessages(reportMessages)
  const p = useMessages(progressMessages)
  const { todos, files, commits, changes } = session
  const first = <Item,>(items: Item[]) => (isWhole ? items : items.slice(0, FIRST))
  const left = first(todos?.left ?? [])
  const more = (all = 0, shown: unknown[]) =>
    shown.length > 0 && all > shown.length && <li className="muted">{m.more(all - shown.length)}</li>
  const notes = words.changeNotes(session)
  return (
    <>
      <div className="report-work small">
        {left.length + commits.length > 0 && (
          <ul>
            {left.map(({ text, status }, index) => (
              <li key={index}>
                <StatusMark tone="idle" size={12} label={p.todoStatus[status]} past />
                <span className="wrap">{text}</span>
              </li>
            ))}
            {more(todos ? todos.total - todos.done : 0, left)}
            {first(commits).map(({ hash, subject }) => (
              <li key={hash}>
                <GitCommitHorizontal size={12} className="muted" aria-hidden />
                <span className="wrap">
                  <span className="mono muted">{hash.slice(0, 7)}</span> {subject}
                </span>
              </li>
            ))}
            {more(changes?.commits, first(commits))}
          </ul>
        )}
        {files.length > 0 && (
          <ul aria-label={p.changes}>
            {first(files).map(({ path, status, added, removed }) => (
              <li key={path} title={p.fileStatus[status]}>
                <span className="mono wrap">{status === 'deleted' ? <del>{path}</del> : path}</span>
                {added === null || removed === null ? (
                  <span className="muted">{p.notCounted}</span>
                ) : (
                  <LineCounts added={added} removed={removed} />
                )}
              </li>
            ))}
            {more(changes?.files, first(files))}
          </ul>
        )}
      </div>
      {notes && <p className="muted small">{notes}</p>}
    </>
  )
}

/** A `brief` one shows only its figures and one line of its last words until it is opened. */
export function SessionRow({ session, words, brief }: Props & { brief: boolean }) {
  const m = useMessages(reportMessages)
  const language = useLanguage()
  const [isOpen, setOpen] = useState(false)
  const { id, endingFacts, lastMessage, state } = session
  const [tone, standing] = standingOf(session, language)
  const cause = endingCause(endingFacts, language)
  const closing = closingWords(session, language)
  const place = joined([endingFacts && words.time(endingFacts.at), words.place(session)])
  const figures = [words.todos(session), words.changes(session), words.waits(session), words.cost(session.cost)]
  return (
    <li className="report-row">
      <StatusMark tone={tone} size={16} label="" past={state === 'over'} />
      <div className="report-main report-session">
        <div>
          <h3>
            <a className="quiet-link" href={hrefOf('sessions', { session: id })}>
              {words.name(session)}
            </a>
          </h3>
          <p>
            <span className="toned" data-tone={tone}>
              {standing}
            </span>
            {place && <span className="muted">{` · ${place}`}</span>}
          </p>
          <p className="muted report-figures">
            {joined(figures)
              .split(' · ')
              .map((figure) => (
                <span key={figure}>{figure}</span>
              ))}
          </p>
        </div>
        {brief && !isOpen && closing && <p className="muted truncate">{closing}</p>}
        {(isOpen || !brief) && (
          <>
            {cause && <p className="report-clamp">{cause}</p>}
            {lastMessage && (
              <blockquote className="report-reply" data-whole={isOpen || undefined}>
                <Reply text={isOpen ? lastMessage : lastMessage.replace(/\n\s*\n/g, '\n')} />
              </blockquote>
            )}
            <Work session={session} words={words} isWhole={isOpen} />
          </>
        )}
      </div>
      {(lastMessage || cause || session.todos || session.changes) && (
        <IconButton
          icon={isOpen ? ChevronUp : ChevronDown}
          label={m.page.details}
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        />
      )}
    </li>
  )
}
