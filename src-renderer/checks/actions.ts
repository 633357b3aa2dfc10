import { CirclePause, CirclePlay, Pencil, RotateCw, ShieldCheck, Trash2 } from 'lucide-react'
import type { CheckDetail } from '#shared/api/checks'
import type { Whereabouts } from '#shared/api/whereabouts'
import { checksPageMessages } from '#shared/messages/checks-page'
import { useAction } from '../store/action'
import { useMessages } from '../store/language'
import type { MenuItem } from '../ui/menu'

/** The dialog that the page shows above its list. */
export type Opened = Whereabouts &
  (
    | { dialog: 'add' }
    | { dialog: 'edit' | 'delete'; check: CheckDetail }
    | { dialog: 'trust' | 'remove'; folder: string }
  )

export type Open = (opened: Opened) => void

const awaitsTrust = ({ cause }: CheckDetail): boolean => cause === 'untrusted' || cause === 'trustLapsed'

/** What can be done with a check, the likeliest first, for its row's menu and its panel alike. */
export function useCheckActions(check: CheckDetail, openHere: Open): (MenuItem & { pending?: boolean })[] {
  const open: Open = (opened) => openHere({ ...opened, computer: check.computer })
  const m = useMessages(checksPageMessages)
  const run = useAction('checks.run')
  const setEnabled = useAction('checks.setEnabled')
  const { key, source, workspace: folder } = check
  const [isOff, mayRun] = [check.state === 'disabled', !awaitsTrust(check)]
  return [
    mayRun &&
      !isOff && { label: m.runNow, icon: RotateCw, pending: run.pending, onSelect: () => run.run({ keys: [key] }) },
    folder
      ? { label: m.review, icon: ShieldCheck, onSelect: () => open({ dialog: 'trust', folder }) }
      : { label: m.edit, icon: Pencil, onSelect: () => open({ dialog: 'edit', check }) },
    mayRun && {
      label: isOff ? m.enable : m.disable,
      icon: isOff ? CirclePlay : CirclePause,
      onSelect: () => setEnabled.run({ key, enabled: isOff }),
    },
    source === 'user' && {
      label: m.delete,
      icon: Trash2,
      danger: true,
      onSelect: () => open({ dialog: 'delete', check }),
    },
  ]
    .filter((action) => action !== false)
    .map((action) => ({ ...action, disabled: check.lost }))
}
