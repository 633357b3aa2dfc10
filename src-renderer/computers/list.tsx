import { Plus, Trash2 } from 'lucide-react'
import { useState } from 'react'
import type { ComputerView } from '#shared/api/computers'
import { MAX_COMPUTERS } from '#shared/config/computers'
import { computersPageMessages } from '#shared/messages/computers-page'
import { useAction } from '../store/action'
import { isReached, useComputers } from '../store/computer'
import { useMessages } from '../store/language'
import { hrefOn } from '../store/route'
import { Button, IconButton } from '../ui/button'
import { ConfirmDialog } from '../ui/dialog'
import { Card } from '../ui/layout'
import { Badge, StatusMark } from '../ui/status'
import { AddComputer, EditComputer } from './dialog'
import { toneOf, useStateText } from './state'
import { Remedy } from './trouble'
import './computers.css'

type Opened = { dialog: 'add' } | { dialog: 'edit' | 'remove'; id: string }

function Row({ computer, open }: { computer: ComputerView; open(opened: Opened): void }) {
  const [m, stateText] = [useMessages(computersPageMessages), useStateText()]
  const { id, target, state, version, headline, update, mismatch, trouble } = computer
  const isThere = isReached(computer)
  return (
    <li className="computer-row" aria-label={id}>
      <StatusMark tone={toneOf(computer)} size={16} />
      <div className="grow">
        <p className="row-wrap">
          <a className="quiet-link strong wrap" href={hrefOn(id, 'sessions')}>
            {id}
          </a>
          <code className="muted truncate" title={target}>
            {target}
          </code>
          {!isThere && <Badge tone={state === 'lost' ? 'warning' : 'idle'}>{stateText(computer)}</Badge>}
          {update && <Badge tone="info">{update === 'here' ? m.updateHere : m.updateThere(id)}</Badge>}
        </p>
        {isThere && <p className="muted small wrap">{`${headline} · Belfry ${version}`}</p>}
        {isThere && mismatch && <p className="small wrap">{mismatch}</p>}
      </div>
      <div className="button-row">
        <Button small aria-label={m.editTitle(id)} onClick={() => open({ dialog: 'edit', id })}>
          {m.edit}
        </Button>
        <IconButton small icon={Trash2} label={m.removeIt(id)} onClick={() => open({ dialog: 'remove', id })} />
      </div>
      {!isThere && trouble && <p className="wrap">{trouble.text}</p>}
      {!isThere && trouble && <Remedy trouble={trouble} />}
    </li>
  )
}

function RemoveComputer({ id, onClose }: { id: string; onClose(): void }) {
  const m = useMessages(computersPageMessages)
  const remove = useAction('computers.remove')
  return (
    <ConfirmDialog
      danger
      title={m.removeIt(id)}
      action={m.remove}
      pending={remove.pending}
      onConfirm={async () => (await remove.run({ id })) && onClose()}
      onClose={onClose}
    >
      {m.removeText}
    </ConfirmDialog>
  )
}

/** The other computers, each with its state and what would mend it. */
export function ComputerList() {
  const m = useMessages(computersPageMessages)
  const computers = useComputers()
  const [opened, open] = useState<Opened>()
  const onClose = () => open(undefined)
  const isFull = computers.length >= MAX_COMPUTERS
  const add = (
    <Button small icon={Plus} disabled={isFull} onClick={() => open({ dialog: 'add' })}>
      {m.add}
    </Button>
  )
  return (
    <>
      <Card id="settings-computers" title={m.title} note={isFull && m.full(MAX_COMPUTERS)} actions={add} flush>
        <ul className="list">
          {computers.map((computer) => (
            <Row key={computer.id} computer={computer} open={open} />
          ))}
          {computers.length === 0 && <li className="muted">{m.invite}</li>}
        </ul>
      </Card>
      {opened?.dialog === 'add' && <AddComputer onClose={onClose} />}
      {opened?.dialog === 'edit' && <EditComputer id={opened.id} onClose={onClose} />}
      {opened?.dialog === 'remove' && <RemoveComputer id={opened.id} onClose={onClose} />}
    </>
  )
}
