/** The events that the history always keeps one by one, for the timeline and the report. */
export const MOMENT_EVENTS = [
  'gear',
  'verdict',
  'rule-hit',
  'notice',
  'agent-error',
  'retry',
  'hold',
  'answer',
  'told',
  'stop',
  'check-wait-end',
  'woken',
  'compaction',
  'session-lost',
] as const
