import { SECOND } from '#shared/time'
import type { ApiCall } from './api-call'
import type { ToastButton, ToastPlan } from './toast-plan'

const MAX_STANDING = 50
/** Toasts slide into one another's places, so a press this soon after any change may be meant for another. */
const SETTLE_MS = SECOND

export interface ToastSystem {
  /** `shown` rejects when the system refuses it. */
  show(plan: ToastPlan, onPress: (button?: ToastButton) => void): { shown: Promise<void>; withdraw(): void }
  /** Someone has just used the mouse or keyboard of an unlocked screen. */
  isPersonHere(): boolean
  perform(call: ApiCall): void
  now(): number
}

export interface ToastBoard {
  show(plan: ToastPlan): Promise<void>
  /** Withdraws each toast that is about nothing which is still open. */
  keepOnly(open: () => Set<string>): void
}

/** The toasts that may still be on the screen or in the notification centre. */
export function createToastBoard(system: ToastSystem): ToastBoard {
  // This also keeps each from being garbage-collected, after which it would report no clicks.
  const standing = new Map<ToastPlan, { withdraw(): void }>()
  let changedAt = -Infinity

  function withdrawUnless(stays: (matter: string) => boolean) {
    for (const [plan, toast] of standing) {
      if (plan.about.length === 0 || plan.about.some(stays)) continue
      standing.delete(plan)
      changedAt = system.now()
      toast.withdraw()
    }
  }

  function press(plan: ToastPlan, button?: ToastButton) {
    const isSettled = system.now() - changedAt >= SETTLE_MS
    const isMeant = isSettled && (!button?.grants || system.isPersonHere())
    changedAt = system.now()
    system.perform(button && isMeant ? button.call : plan.click)
  }

  return {
    show(plan) {
      // A reminder takes the place of the toast before it.
      withdrawUnless((matter) => !plan.about.includes(matter))
      for (const oldest of standing.keys()) if (standing.size >= MAX_STANDING) standing.delete(oldest)
      const toast = system.show(plan, (button) => press(plan, button))
      standing.set(plan, toast)
      changedAt = system.now()
      return toast.shown
    },
    keepOnly(open) {
      if (![...standing.keys()].some(({ about }) => about.length > 0)) return
      const matters = open()
      withdrawUnless((matter) => matters.has(matter))
    },
  }
}
