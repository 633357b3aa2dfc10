import { defineMessages } from './define'

/** The box on a session's page, and what the timeline says of requests and follow-ups. */
export const followUpMessages = defineMessages(
  {
    title: 'Tell the agent',
    placeholder: { idle: 'A message starts a new turn', busy: 'The agent reads a message at its next step' },
    keys: 'Enter sends. Shift+Enter adds a line.',
    send: 'Send',
    told: (place: string) => `Follow-up sent ${place}`,
    afterWaiting: (ending: string, span: string) => `${ending} (waited ${span})`,
  },
  {
    title: '告诉智能体',
    placeholder: { idle: '发送消息会开始新的一轮', busy: '智能体会在下一步读到消息' },
    keys: 'Enter 发送，Shift+Enter 换行。',
    send: '发送',
    told: (place) => `已${place}发送追加消息`,
    afterWaiting: (ending, span) => `${ending}（等待了 ${span}）`,
  },
)
