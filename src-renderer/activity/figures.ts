import type { Tokens } from '#shared/api/activity'
import type { Tone } from '../ui/status'

const inputTokens = (tokens: Tokens) => tokens.input + tokens.cacheRead + tokens.cacheWrite

export { totalTokens } from '#shared/budgets'

export const cacheHitRate = (tokens: Tokens): number | null =>
  inputTokens(tokens) ? tokens.cacheRead / inputTokens(tokens) : null

const HIGH_LOSS = 0.05

export function lossTone(rate: number | null): Tone | undefined {
  if (!rate) return undefined
  return rate >= HIGH_LOSS ? 'critical' : 'warning'
}
