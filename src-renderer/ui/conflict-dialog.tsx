import { useState } from 'react'
import type { ReactNode } from 'react'
import type { MayConflict } from '#shared/api/conflicts'
import { SIDES } from '#shared/input/edit/merge'
import type { Conflict, Side } from '#shared/input/edit/merge'
import { kitMessages } from '#shared/messages/dashboard-kit'
import { editMessages } from '#shared/messages/edit'
import { useMessages } from '../store/language'
import { Button } from './button'
import { Dialog } from './dialog'

interface ConflictProps {
  conflicts: Conflict[]
  onChoose(winner: Side): void
  onClose(): void
}

function ConflictDialog({ conflicts, onChoose, onClose }: ConflictProps) {
  const [m, kit] = [useMessages(editMessages), useMessages(kitMessages)]
  const footer = (
    <>
      <Button onClick={onClose}>{kit.cancel}</Button>
      <span className="grow" />
      {SIDES.map((side) => (
        <Button key={side} onClick={() => onChoose(side)}>
          {m.keep[side]}
        </Button>
      ))}
    </>
  )
  return (
    <Dialog title={m.conflictTitle} onClose={onClose} footer={footer}>
      <p>{m.conflictText}</p>
      <table className="conflicts">
        <thead>
          <tr>
            {[m.field, ...SIDES.map((side) => m.sides[side])].map((heading) => (
              <th key={heading}>{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {conflicts.map((conflict) => (
            <tr key={JSON.stringify(conflict.path)}>
              <td className="mono">{conflict.path.join(' › ')}</td>
              {SIDES.map((side) => (
                <td key={side} className={conflict[side] === undefined ? 'muted' : 'mono'}>
                  {JSON.stringify(conflict[side]) ?? m.notSet}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Dialog>
  )
}

/** For a form whose file may have changed under it. */
export function useConflicts() {
  const [conflicts, setConflicts] = useState<Conflict[]>()
  const close = () => setConflicts(undefined)
  return {
    /** Whether the result has conflicts, which the person is then asked about. */
    asks(result: MayConflict): boolean {
      setConflicts(result.conflicts)
      return result.conflicts !== undefined
    },
    /** It goes `above` the form's own. */
    dialog(saveAgain: (winner: Side) => void): ReactNode {
      function choose(winner: Side) {
        close()
        saveAgain(winner)
      }
      return conflicts && <ConflictDialog conflicts={conflicts} onChoose={choose} onClose={close} />
    },
  }
}
