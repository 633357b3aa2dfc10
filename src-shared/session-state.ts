import type { SessionStatus, SessionView } from './api/activity'

export const isPaused = (status: SessionStatus): boolean => status === 'pausing' || status === 'paused'

/** It, or a subagent of it, is in a turn that needs nobody to go on. */
export const isUnderWay = (status: SessionStatus): boolean =>
  status === 'running' || status === 'pausing' || status === 'waitingForCheck'

/** In a turn, or paused. */
export const isBusy = (status: SessionStatus): boolean =>
  isUnderWay(status) || status === 'waiting' || status === 'paused'

/** There is something to pause or stop. A session that is idle may be woken when its checks are ok. */
export const isActive = ({
  status,
  inFlight,
  waitingFor,
}: Pick<SessionView, 'status' | 'inFlight' | 'waitingFor'>): boolean =>
  isBusy(status) || status === 'background' || (status === 'idle' && (inFlight.length > 0 || !!waitingFor))
