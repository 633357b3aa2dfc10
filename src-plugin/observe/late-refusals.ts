import type { Dispose } from '#shared/signal'
import { errorResult } from '../error-result'
import type { HostCall, HostResult } from '../host'

export const REFUSED_LATE = 'REFUSED_AFTER_APPROVAL'

/** Gives the reason why a call must not go on. */
export type Judge = (call: HostCall) => Promise<string | undefined>

/**
 * DSH asks for a wider sandbox inside the tool, after every guard, and the answer may take all night. So a call that is
 * approved there is judged again, and may still be refused.
 */
export function trackLateRefusals() {
  const judges = new Set<Judge>()
  const reasons = new WeakMap<HostCall, string>()
  return {
    add(judge: Judge): Dispose {
      judges.add(judge)
      return () => void judges.delete(judge)
    },
    async refuses(call: HostCall): Promise<boolean> {
      for (const judge of judges) {
        const reason = await judge(call)
        if (reason === undefined) continue
        reasons.set(call, reason)
        return true
      }
      return false
    },
    /** The tool knows only that its approval was cancelled, so the model gets the reason instead. */
    explain(call: HostCall, result: HostResult): HostResult {
      const message = reasons.get(call)
      if (message === undefined || !result.isError) return result
      return errorResult(message, { name: 'Error', code: REFUSED_LATE })
    },
  }
}
