import { Plus } from 'lucide-react'
import { useState } from 'react'
import type { CheckDetail } from '#shared/api/checks'
import type { InterlockView } from '#shared/api/interlocks'
import { interlockMessages } from '#shared/messages/interlocks'
import { useOfHere } from '../computers/label'
import { useAction } from '../store/action'
import { useMessages } from '../store/language'
import { useQuery } from '../store/query'
import { Button } from '../ui/button'
import { ConfirmDialog } from '../ui/dialog'
import { Notice } from '../ui/feedback'
import { Card } from '../ui/layout'
import { InterlockForm } from './interlock-form'
import { InterlockRow } from './interlock-row'
import './interlocks.css'

type Opened = { dialog: 'form'; interlock?: InterlockView } | { dialog: 'delete'; interlock: InterlockView }

function DeleteInterlock({
  interlock,
  isInUse,
  onClose,
}: {
  interlock: InterlockView
  isInUse: boolean
  onClose(): void
}) {
  const m = useMessages(interlockMessages)
  const remove = useAction('interlocks.delete')
  const { id, written } = interlock
  return (
    <ConfirmDialog
      danger
      title={m.deleteIt(id)}
      action={m.delete}
      pending={remove.pending}
      onConfirm={async () => (await remove.run({ id, written })) && onClose()}
      onClose={onClose}
    >
      <div className="stack">
        <p>{m.deleteText}</p>
        {isInUse && <Notice tone="warning">{m.deleteInUse}</Notice>}
      </div>
    </ConfirmDialog>
  )
}

export function Interlocks({ checks }: { checks: CheckDetail[] }) {
  const m = useMessages(interlockMessages)
  const ofHere = useOfHere()
  const list = useQuery('interlocks.list', {}, { topics: ['settings'] })
  const devices = useQuery('devices.list', {}, { topics: ['devices', 'settings'] })
  const [opened, open] = useState<Opened>()
  const error = list.error ?? devices.error
  if (!list.data || !devices.data) return error && <Notice tone="critical">{error}</Notice>

  const { interlocks, watchOnly, shell } = list.data
  const deviceOf = (interlock?: InterlockView) => devices.data?.find(({ id }) => id === interlock?.id)
  const dialog = { isInUse: (deviceOf(opened?.interlock)?.state ?? 'idle') !== 'idle', onClose: () => open(undefined) }
  const add = (
    <Button small icon={Plus} onClick={() => open({ dialog: 'form' })}>
      {m.add}
    </Button>
  )
  return (
    <>
      <Card title={ofHere(m.title)} actions={add} flush>
        <ul className="list">
          {interlocks.map((interlock, index) => (
            <InterlockRow
              key={`${index} ${interlock.id}`}
              interlock={interlock}
              device={deviceOf(interlock)}
              checks={checks}
              watchOnly={watchOnly}
              onEdit={() => open({ dialog: 'form', interlock })}
              onDelete={() => open({ dialog: 'delete', interlock })}
            />
          ))}
          {interlocks.length === 0 && <li className="muted">{m.invite}</li>}
        </ul>
      </Card>
      {opened?.dialog === 'form' && (
        <InterlockForm interlock={opened.interlock} checks={checks} shell={shell} {...dialog} />
      )}
      {opened?.dialog === 'delete' && <DeleteInterlock interlock={opened.interlock} {...dialog} />}
    </>
  )
}
