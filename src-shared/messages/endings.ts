import { defineMessages } from './define'

/** What an alert says of the ways in which a turn can end. */
export const endingMessages = defineMessages(
  {
    titles: {
      finished: (project: string) => `${project}: the agent has finished`,
      asked: (project: string) => `${project}: the agent asked you something`,
      refused: (project: string) => `${project}: the agent gave up after a refusal`,
      gaveUp: (project: string) => `${project}: the agent gave up`,
      todosLeft: (project: string) => `${project}: the agent ended its turn with work left`,
      delegating: (project: string) => `${project}: the agent is waiting for a subagent`,
      unfinished: (project: string) => `${project}: the agent stopped before it finished`,
    },
    waiting: (project: string, checks: string) => `${project}: the agent is waiting for ${checks}`,
    waitingAdvice: 'It goes on by itself once that is ok again.',
    todosLeft: (count: number) => `${count} of its to-dos ${count === 1 ? 'is' : 'are'} not done.`,
    advice: {
      asked: 'Answer it on its session’s page, or in DSH.',
      refused: 'Mend the cause, then tell it to go on.',
      gaveUp: 'Its session’s page has its reasons.',
      todosLeft: 'Read its reply, and tell it whether to go on.',
      delegating: 'It goes on by itself when the subagent is done.',
    },
  },
  {
    titles: {
      finished: (project) => `${project}：智能体已完成`,
      asked: (project) => `${project}：智能体向你提了问题`,
      refused: (project) => `${project}：智能体被拒绝后放弃了`,
      gaveUp: (project) => `${project}：智能体放弃了`,
      todosLeft: (project) => `${project}：智能体本轮已结束，仍有工作未做`,
      delegating: (project) => `${project}：智能体正在等待子智能体`,
      unfinished: (project) => `${project}：智能体未完成就停止了`,
    },
    waiting: (project, checks) => `${project}：智能体正在等待 ${checks}`,
    waitingAdvice: '恢复正常后它会自行继续。',
    todosLeft: (count) => `还有 ${count} 项待办未做。`,
    advice: {
      asked: '请在会话页面或 DSH 中回答。',
      refused: '请先排除原因，再让它继续。',
      gaveUp: '原因见会话页面。',
      todosLeft: '请查看它的回复，并告诉它是否继续。',
      delegating: '子智能体结束后它会自行继续。',
    },
  },
)
