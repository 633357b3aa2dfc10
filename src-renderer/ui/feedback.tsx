import { Check, Copy } from 'lucide-react'
import type { LucideIcon } from 'lucide-react'
import { useState } from 'react'
import type { ReactNode } from 'react'
import { computersPageMessages } from '#shared/messages/computers-page'
import { kitMessages } from '#shared/messages/dashboard-kit'
import { useTask } from '../store/action'
import { useUnreached } from '../store/computer'
import { useMessages } from '../store/language'
import type { Query } from '../store/query'
import { IconButton } from './button'
import { StatusMark } from './status'
import type { Tone } from './status'

interface EmptyStateProps {
  icon?: LucideIcon
  title: string
  /** What to do next. */
  children?: ReactNode
  action?: ReactNode
}

export function EmptyState({ icon: Icon, title, children, action }: EmptyStateProps) {
  return (
    <div className="empty">
      {Icon && (
        <span className="empty-icon">
          <Icon aria-hidden />
        </span>
      )}
      <p className="empty-title">{title}</p>
      {children && <div className="empty-text">{children}</div>}
      {action && <div className="empty-action">{action}</div>}
    </div>
  )
}

interface NoticeProps {
  tone: Tone
  title?: ReactNode
  action?: ReactNode
  children?: ReactNode
}

/** A tinted box for something that the person should read. */
export function Notice({ tone, title, action, children }: NoticeProps) {
  return (
    <div className="notice" data-tone={tone} role={tone === 'critical' ? 'alert' : undefined}>
      <StatusMark tone={tone} size={16} />
      <div className="grow wrap">
        {title && <p className="strong">{title}</p>}
        {children}
      </div>
      {action && <div className="row">{action}</div>}
    </div>
  )
}

export function Loading() {
  const [{ loading }, { notLoaded }] = [useMessages(kitMessages), useMessages(computersPageMessages)]
  const unreached = useUnreached()
  return <output className="loading">{unreached ? notLoaded(unreached.id) : loading}</output>
}

/** Shows a query's error, or that it is still loading, and gives its data to `children`. */
export function Loaded<Data>({ query, children }: { query: Query<Data>; children(data: Data): ReactNode }) {
  return (
    <>
      {query.error && <Notice tone="critical">{query.error}</Notice>}
      {query.data === undefined ? !query.error && <Loading /> : children(query.data)}
    </>
  )
}

/** A command or a piece of a file, with a button that copies it. */
export function CodeBlock({ children }: { children: string }) {
  const m = useMessages(kitMessages)
  const [copied, setCopied] = useState(false)
  const copy = useTask(() => navigator.clipboard.writeText(children).then(() => setCopied(true)))
  return (
    <div className="code-block">
      <pre>{children}</pre>
      <IconButton
        small
        icon={copied ? Check : Copy}
        label={copied ? m.copied : m.copy}
        onClick={() => copy.run()}
        onBlur={() => setCopied(false)}
      />
    </div>
  )
}
