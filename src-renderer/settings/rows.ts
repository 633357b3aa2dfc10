import type { settingsMessages } from '#shared/messages/dashboard-settings'

type Messages = typeof settingsMessages.en
export type SectionName = keyof Messages['sections']

export type Row = { path: keyof Messages['rows']; desktopOnly?: boolean } & (
  | { kind: 'switch' | 'keepAwake' | 'quietHours' | 'dailyTime' | 'quietExceptions' }
  | { kind: 'choice'; choices: readonly (string | number)[] }
  /** `share` is kept from 0 to 1 and shown as a percentage. */
  | { kind: 'number'; unit?: keyof Messages['units'] | 'currency' | 'share' }
)

export type NumberRow = Extract<Row, { kind: 'number' }>

/** The settings that people commonly change. `path` is the key in config.json. */
export const SECTIONS: Record<SectionName, Row[]> = {
  general: [
    { path: 'language', kind: 'choice', choices: ['system', 'en', 'zh-CN'] },
    { path: 'theme', kind: 'choice', choices: ['system', 'light', 'dark'] },
    { path: 'desktop.startAtLogin', kind: 'switch', desktopOnly: true },
    { path: 'desktop.keepAwake', kind: 'keepAwake', desktopOnly: true },
    { path: 'port', kind: 'number' },
  ],
  alerts: [
    { path: 'alerts.toasts', kind: 'switch', desktopOnly: true },
    { path: 'alerts.quietHours', kind: 'quietHours' },
    { path: 'alerts.quietHours.except', kind: 'quietExceptions' },
    { path: 'alerts.reportAt', kind: 'dailyTime' },
    { path: 'alerts.awayAfterMinutes', kind: 'number', unit: 'minutes', desktopOnly: true },
    { path: 'alerts.escalateAfterMinutes', kind: 'number', unit: 'minutes', desktopOnly: true },
    { path: 'alerts.reminders', kind: 'choice', choices: [0, 1, 2] },
    { path: 'alerts.remindAfterMinutes', kind: 'number', unit: 'minutes' },
    { path: 'alerts.finishedAfterSeconds', kind: 'number', unit: 'seconds' },
    { path: 'alerts.stalledAfterMinutes', kind: 'number', unit: 'minutes' },
    { path: 'alerts.highLossPercent', kind: 'number', unit: 'percent' },
    { path: 'alerts.pauseWhenStuck', kind: 'switch' },
  ],
  budgets: [
    { path: 'alerts.budgets.sessionCost', kind: 'number', unit: 'currency' },
    { path: 'alerts.budgets.dayCost', kind: 'number', unit: 'currency' },
    { path: 'alerts.budgets.sessionTokens', kind: 'number', unit: 'tokens' },
    { path: 'alerts.budgets.dayTokens', kind: 'number', unit: 'tokens' },
    { path: 'alerts.pauseWhenOverBudget', kind: 'switch' },
  ],
  prices: [{ path: 'prices.currency', kind: 'choice', choices: ['CNY', 'USD'] }],
  context: [
    { path: 'plugin.watchOnly', kind: 'switch' },
    { path: 'plugin.enabled', kind: 'switch' },
    { path: 'plugin.language', kind: 'choice', choices: ['en', 'zh-CN'] },
    { path: 'plugin.reminderMinutes', kind: 'number', unit: 'minutes' },
    { path: 'plugin.statusIntervalSeconds', kind: 'number', unit: 'seconds' },
  ],
  control: [
    { path: 'plugin.control.enabled', kind: 'switch' },
    { path: 'plugin.control.builtInRule', kind: 'switch' },
    { path: 'plugin.control.escalateAt', kind: 'number', unit: 'share' },
    { path: 'plugin.control.deescalateAt', kind: 'number', unit: 'share' },
    { path: 'plugin.stability.maxToolCallsPerTurn', kind: 'number' },
    { path: 'plugin.stability.enforce', kind: 'switch' },
  ],
  history: [
    { path: 'history.keepDays', kind: 'number', unit: 'days' },
    { path: 'history.maxMegabytes', kind: 'number', unit: 'megabytes' },
  ],
}
