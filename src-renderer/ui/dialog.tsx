import { Server, X } from 'lucide-react'
import { useId, useLayoutEffect, useRef, useState } from 'react'
import type { KeyboardEvent, ReactNode } from 'react'
import { kitMessages } from '#shared/messages/dashboard-kit'
import { editMessages } from '#shared/messages/edit'
import { useComputer } from '../store/computer'
import { useMessages } from '../store/language'
import { Button, IconButton } from './button'

interface DialogProps {
  title: ReactNode
  /** `side` is a full-height panel for details, which a click beside it closes unless it holds a form. */
  size?: 'small' | 'medium' | 'large' | 'side'
  onClose(): void
  /** Runs on Enter in a field, and on a `type="submit"` button. */
  onSubmit?(): void
  /** It holds changes that are not saved, so Escape and the close button ask first. */
  isChanged?: boolean
  footer?: ReactNode
  /** A dialog that opens above this one. */
  above?: ReactNode
  children: ReactNode
}

const FIELDS = 'input:not([type=radio], [type=checkbox]), [type=radio]:checked, select, textarea'

/** Open for as long as it is rendered. */
export function Dialog({ title, size = 'medium', onClose, onSubmit, isChanged, footer, above, children }: DialogProps) {
  const m = useMessages(kitMessages)
  const computer = useComputer()
  const titleId = useId()
  const ref = useRef<HTMLDialogElement>(null)
  useLayoutEffect(() => {
    const dialog = ref.current
    dialog?.showModal()
    // Left to the browser, the focus would go to the part that scrolls, or to a choice that is not the chosen one.
    if (dialog?.querySelector('[type=submit]')) dialog.querySelector<HTMLElement>(FIELDS)?.focus()
    // Closing it before it leaves the document gives the focus back to what opened it.
    return () => dialog?.close()
  }, [])
  const [isAsking, setAsking] = useState(false)
  const leave = () => (isChanged ? setAsking(true) : onClose())

  // Left to the browser, a second Escape would close a dialog whatever its page says.
  function leaveOnEscape(event: KeyboardEvent) {
    if (event.key !== 'Escape' || event.defaultPrevented || event.nativeEvent.isComposing) return
    event.preventDefault()
    leave()
  }

  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- Escape does the same.
    <dialog
      ref={ref}
      className="dialog"
      data-size={size}
      aria-labelledby={titleId}
      onClick={({ target }) => size === 'side' && !onSubmit && target === ref.current && onClose()}
      onKeyDown={leaveOnEscape}
      onCancel={(event) => {
        if (event.target !== ref.current) return
        event.preventDefault()
        leave()
      }}
      onClose={(event) => event.target === ref.current && !ref.current.open && onClose()}
    >
      <form
        onSubmit={(event) => {
          event.preventDefault()
          event.stopPropagation()
          onSubmit?.()
        }}
      >
        <h2 id={titleId} className="dialog-title">
          {title}
          {computer !== null && (
            <span className="computer-label">
              <Server aria-hidden />
              <span className="truncate">{computer}</span>
            </span>
          )}
        </h2>
        <div className="dialog-body">{children}</div>
        {footer && <div className="dialog-footer">{footer}</div>}
        <IconButton className="button dialog-close" icon={X} label={m.close} onClick={leave} />
      </form>
      {above}
      {isAsking && <DiscardDialog onDiscard={onClose} onClose={() => setAsking(false)} />}
    </dialog>
  )
}

function DiscardDialog({ onDiscard, onClose }: { onDiscard(): void; onClose(): void }) {
  const m = useMessages(editMessages)
  const footer = (
    <>
      <Button onClick={onClose}>{m.keepEditing}</Button>
      <Button variant="danger" onClick={onDiscard}>
        {m.discard}
      </Button>
    </>
  )
  return (
    <Dialog title={m.discardTitle} size="small" onClose={onClose} footer={footer}>
      {m.discardText}
    </Dialog>
  )
}

/** Cancel and Save, for the footer of a dialog that has `onSubmit`. */
export function SaveButtons({ pending, onCancel }: { pending: boolean; onCancel(): void }) {
  const m = useMessages(kitMessages)
  return (
    <>
      <Button onClick={onCancel}>{m.cancel}</Button>
      <Button type="submit" variant="primary" pending={pending}>
        {m.save}
      </Button>
    </>
  )
}

interface ConfirmProps {
  title: string
  /** The verb on the button. */
  action: string
  danger?: boolean
  pending?: boolean
  onConfirm(): void
  onClose(): void
  children: ReactNode
}

export function ConfirmDialog({ title, action, danger, pending, onConfirm, onClose, children }: ConfirmProps) {
  const m = useMessages(kitMessages)
  const footer = (
    <>
      <Button onClick={onClose}>{m.cancel}</Button>
      <Button type="submit" variant={danger ? 'danger' : 'primary'} pending={pending}>
        {action}
      </Button>
    </>
  )
  return (
    <Dialog title={title} size="small" onClose={onClose} onSubmit={onConfirm} footer={footer}>
      {children}
    </Dialog>
  )
}
