import { defineMessages } from './define'

/** `belfry allow`, `reject`, `answer` and `tell`, and the requests in `belfry status`. */
export const requestCliMessages = defineMessages(
  {
    help: {
      allow: 'Allow what an agent asks to do, once',
      reject: 'Reject what an agent asks to do',
      answer: 'Answer an agent’s question',
      tell: 'Send an agent a message: a new turn when it is idle, or at its next step',
      request: 'The start of a request’s id (default: the only open one)',
      answerText: 'An option’s label or number, or your own words in quotes. One for each question, after the id',
      tellText: 'The message, in quotes, after any part of a session’s id or title if there are several',
    },
    heading: 'Needs you',
    kinds: { approval: 'approval', question: 'question' },
    folder: (folder: string) => `Folder: ${folder}`,
    reason: (reason: string) => `Reason: ${reason}`,
    grants: (mode: string) => `Grants: ${mode}`,
    expires: (span: string) => `Refused in ${span} if nobody answers`,
    several: 'Several may be chosen, such as 1,2',
    noRequest: 'No request is open.',
    noSuchRequest: (id: string) =>
      `No request has an id that starts with "${id}". It may be gone. Text of several words needs quotes.`,
    chooseRequest: 'Several requests are open, so nothing was done. Name one by its id:',
    answersNeeded: (count: number, usage: string) =>
      `That request takes ${count === 1 ? 'one answer, in quotes' : `${count} answers, one for each question`}: ${usage}`,
    quoteMessage: 'Put the message in quotes: belfry tell [SESSION] "TEXT"',
    noSession: 'No session is live.',
    chooseSession:
      'Several sessions fit, so nothing was sent. Name one by any part of its id or title that no other has:',
    moreSessions: (count: number) => `and ${count} more, in "belfry status --json"`,
  },
  {
    help: {
      allow: '允许智能体请求的操作，仅此一次',
      reject: '拒绝智能体请求的操作',
      answer: '回答智能体的提问',
      tell: '给智能体发消息：空闲时开始新的一轮，工作中则在下一步读到',
      request: '请求 ID 的开头（默认：唯一待处理的请求）',
      answerText: '选项的名称或序号，或加引号的自定义回答。有多个问题时，在 ID 之后逐一给出',
      tellText: '加引号的消息；有多个会话时，在前面写上会话 ID 或标题的任意一段',
    },
    heading: '等你处理',
    kinds: { approval: '审批', question: '提问' },
    folder: (folder) => `文件夹：${folder}`,
    reason: (reason) => `理由：${reason}`,
    grants: (mode) => `将授予：${mode}`,
    expires: (span) => `若无人答复，将在 ${span}后拒绝`,
    several: '可多选，例如 1,2',
    noRequest: '没有待处理的请求。',
    noSuchRequest: (id) => `没有 ID 以 "${id}" 开头的请求，它可能已不存在。含空格的文字需要加引号。`,
    chooseRequest: '有多个待处理的请求，未执行任何操作。请用 ID 指定一个：',
    answersNeeded: (count, usage) => `该请求需要 ${count} 个回答，每个问题一个，并加引号：${usage}`,
    quoteMessage: '请给消息加上引号：belfry tell [SESSION] "TEXT"',
    noSession: '没有活动的会话。',
    chooseSession: '有多个会话符合，未发送。请用 ID 或标题中独有的一段指定一个：',
    moreSessions: (count) => `另有 ${count} 个，见 "belfry status --json"`,
  },
)
