import type { TwoWayKind } from '#shared/config/channels'
import type { TwoWayAdapter } from './types'

export const TWO_WAY: { [Kind in TwoWayKind]: () => Promise<{ adapter: TwoWayAdapter<Kind> }> } = {
  telegram: () => import('./telegram'),
  'feishu-app': () => import('./feishu'),
  ntfy: () => import('./ntfy'),
}
