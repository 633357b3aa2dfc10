import { CircleAlert } from 'lucide-react'
import { Component } from 'react'
import type { ReactNode } from 'react'
import { messageOf } from '#shared/errors'
import { shellMessages } from '#shared/messages/dashboard-shell'
import { useMessages } from '../store/language'
import { Button } from '../ui/button'
import { EmptyState } from '../ui/feedback'

function Failure({ error, onRetry }: { error: string; onRetry(): void }) {
  const m = useMessages(shellMessages)
  return (
    <EmptyState icon={CircleAlert} title={m.pageFailed} action={<Button onClick={onRetry}>{m.tryAgain}</Button>}>
      {error}
    </EmptyState>
  )
}

/** Keeps a fault in one page from blanking the window. */
export class PageBoundary extends Component<{ children: ReactNode }, { error?: string }> {
  override state: { error?: string } = {}

  static getDerivedStateFromError = (error: unknown) => ({ error: messageOf(error) })

  override render() {
    const { error } = this.state
    if (error === undefined) return this.props.children
    return <Failure error={error} onRetry={() => this.setState({ error: undefined })} />
  }
}
