import { ArrowUpRight, BellOff } from 'lucide-react'
import { useEffect, useId, useRef } from 'react'
import type { SessionView } from '#shared/api/activity'
import type { AlertView } from '#shared/api/alerts'
import type { Answer, RequestView } from '#shared/api/requests'
import { isSilenced } from '#shared/asking'
import { needsYouMessages } from '#shared/messages/dashboard-requests'
import { keyOf } from '#shared/placed'
import { useProjectName } from '../activity/project-name'
import { ComputerLabel, useUnknownSince } from '../computers/label'
import { SessionCommands } from '../sessions/commands'
import { useAction } from '../store/action'
import { useComputer } from '../store/computer'
import { useLive } from '../store/hub'
import { useMessages } from '../store/language'
import { useFormat } from '../ui/format'
import { Facts } from '../ui/layout'
import { StatusMark } from '../ui/status'
import { SteadyButton } from '../ui/steady-button'
import { Age } from '../ui/time'
import { answerFrom, useDraft } from './draft'
import { Ending } from './ending'
import { Questions } from './questions'

function WhatWouldRun({ request: { text, tool, folder, reason, grants } }: { request: RequestView }) {
  const m = useMessages(needsYouMessages)
  const mode = (
    <span className="toned" data-tone="warning">
      <b>{grants}</b>
      {grants === 'danger-full-access' && ` · ${m.noSandbox}`}
    </span>
  )
  return (
    <>
      <div className="request-text">
        <span className="request-tool">{tool}</span>
        <pre>{text}</pre>
      </div>
      <Facts items={[[m.folder, folder], reason !== null && [m.reason, reason], grants !== null && [m.grants, mode]]} />
    </>
  )
}

function SilenceButton({ alert }: { alert: AlertView | undefined }) {
  const m = useMessages(needsYouMessages)
  const acknowledge = useAction('alerts.acknowledge')
  if (!alert) return null
  const isOff = isSilenced(alert)
  return (
    <SteadyButton
      small
      iconOnly
      icon={BellOff}
      label={isOff ? m.silenced : m.silence}
      disabled={isOff}
      pending={acknowledge.pending}
      onClick={() => acknowledge.run({ id: alert.id })}
    />
  )
}

interface CardProps {
  request: RequestView
  /** Its place in a held list. */
  index: number
  isGone: boolean
  /** Changes each time that a toast leads here. */
  wanted: object | undefined
  session: SessionView | undefined
  alert: AlertView | undefined
}

/** It keeps its size when it ends, so that the next one does not come under the pointer. */
export function RequestCard({ request, index, isGone, wanted, session, alert }: CardProps) {
  const m = useMessages(needsYouMessages)
  const format = useFormat()
  const live = useLive()
  const [computer, unknown] = [useComputer(), useUnknownSince()]
  const project = useProjectName()(session?.cwd ?? request.folder)
  const titleId = useId()
  const ref = useRef<HTMLElement>(null)
  const action = useAction('requests.answer')
  const [draft, changeDraft] = useDraft(keyOf(request))
  const { id, kind, ending, cannotAllow, expiresAt } = request
  // DSH's page is on the loopback of its own computer.
  const link = computer === null && request.link
  const title = session?.title ?? request.sessionTitle
  const isOver = isGone || ending !== null
  const typed = answerFrom(draft, request.questions)

  useEffect(() => {
    if (!wanted) return
    // The card and not its Allow, which a stray Enter would press.
    ref.current?.focus({ preventScroll: true })
    ref.current?.scrollIntoView({ block: 'nearest' })
  }, [wanted])

  const send = (answer: Answer | undefined) => void (answer && !action.pending && action.run({ id, answer }))
  const button = (label: string, answer: Answer | undefined, variant?: 'primary') => (
    <SteadyButton
      label={label}
      variant={variant}
      disabled={!live || !answer}
      aria-busy={action.pending || undefined}
      aria-describedby={titleId}
      onClick={() => send(answer)}
    />
  )

  return (
    <article
      ref={ref}
      className="request"
      tabIndex={-1}
      aria-labelledby={titleId}
      data-index={index}
      data-over={isOver || !!unknown || undefined}
    >
      <div className="request-header">
        <StatusMark tone={isOver ? 'idle' : unknown ? 'unknown' : 'waiting'} label="" />
        <ComputerLabel />
        <h3 id={titleId} className="truncate grow" title={title ?? undefined}>
          <b>{project}</b>
          {title && ` · ${title}`}
        </h3>
        <span className="muted small">{(!isOver && unknown) || <Age at={request.since} />}</span>
      </div>
      {kind === 'approval' ? (
        <WhatWouldRun request={request} />
      ) : (
        <Questions request={request} draft={draft} disabled={isOver || !!unknown} onChange={changeDraft} send={send} />
      )}
      {cannotAllow && <p className="request-note">{cannotAllow}</p>}
      {expiresAt !== null && <p className="muted small">{m.refusedAt(format.clock(expiresAt))}</p>}
      <div className="request-actions">
        {isOver && <Ending {...(ending ?? { outcome: 'gone', text: m.over })} />}
        {!isOver && kind === 'question' && button(m.send, typed, 'primary')}
        {!isOver && kind === 'approval' && (
          <>
            {button(m.reject, { kind: 'reject' })}
            {!cannotAllow && button(m.allow, { kind: 'allow' }, 'primary')}
          </>
        )}
        <span className="grow" />
        {!isOver && <SilenceButton alert={alert} />}
        {!isOver && session && <SessionCommands session={session} brief />}
        {link && (
          <a className="button" data-small data-variant="ghost" href={link} target="_blank" rel="noreferrer">
            {m.openInDsh}
            <ArrowUpRight aria-hidden />
          </a>
        )}
      </div>
    </article>
  )
}
