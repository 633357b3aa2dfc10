import type { Language } from '#shared/messages/define'
import { linkMessages } from '#shared/messages/link'
import { requestMessages } from '#shared/messages/requests'
import type { Receipt } from '../hub/link/asker'
import { CONFIRM_SECONDS } from '../hub/link/peer'

/** Why DSH does not have an answer or a follow-up, or is not known to. */
export function explainReceipt(receipt: Receipt | 'notConnected', language: Language): string {
  const t = requestMessages[language]
  switch (receipt) {
    case 'gone':
      return t.noSuchRequest
    case 'oldPlugin':
      return t.updatePlugin
    case 'notConfirmed':
      return t.notConfirmed(CONFIRM_SECONDS)
    case 'notConnected':
    case 'wentAway':
      return linkMessages[language][receipt]
    case 'unknownSession':
    case 'subagent':
    case 'exiting':
      return t.notTold[receipt]
    default:
      return t.refused
  }
}
