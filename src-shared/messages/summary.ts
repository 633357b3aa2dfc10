import { defineMessages } from './define'

export const summaryMessages = defineMessages(
  {
    allWell: 'All is well',
    working: (agents: number) => (agents === 1 ? 'An agent is working' : `${agents} agents are working`),
    waiting: (agents: number) =>
      agents === 1 ? 'An agent is waiting for you' : `${agents} agents are waiting for you`,
    paused: (agents: number) => (agents === 1 ? 'An agent is paused' : `${agents} agents are paused`),
    heldUp: (checks: string) => `An agent is waiting for ${checks}`,
    inUse: (id: string) => `${id} is in use`,
    noReading: (id: string) => `${id} has no current reading`,
    needsTrust: (id: string) => `${id} is waiting for your trust`,
    needsCheck: (id: string, check: string) => `${id} needs the check ${check}, which is missing or off`,
    setUpProblem: 'Belfry’s set-up needs attention',
    andMore: (first: string, others: number) => `${first} (and ${others} more)`,
    exposedHome: (folder: string) =>
      `The agent in ${folder} can write to Belfry’s folder, so it could change your checks and rules or act as you. ` +
      'Give it a narrower workspace or sandbox mode, or move BELFRY_HOME.',
    exposedProgram: (folder: string, path: string, id: string) =>
      `The agent in ${folder} can write to ${path}, from which your check ${id} runs code outside the sandbox. ` +
      'Move that code out of its reach, or make the check a workspace check, which runs only what you trusted.',
  },
  {
    allWell: '一切正常',
    working: (agents) => `${agents} 个智能体正在工作`,
    waiting: (agents) => `${agents} 个智能体在等你处理`,
    paused: (agents) => `${agents} 个智能体已暂停`,
    heldUp: (checks) => `智能体正在等待 ${checks}`,
    inUse: (id) => `${id} 正在使用中`,
    noReading: (id) => `${id} 没有最新读数`,
    needsTrust: (id) => `${id} 正等待你的信任`,
    needsCheck: (id, check) => `${id} 需要的检查 ${check} 不存在或已停用`,
    setUpProblem: 'Belfry 的配置需要处理',
    andMore: (first, others) => `${first}（另有 ${others} 项）`,
    exposedHome: (folder) =>
      `${folder} 中的智能体可以写入 Belfry 的文件夹，因此可能修改你的检查和规则，或以你的身份操作。` +
      '请缩小它的工作区或沙箱模式，或移动 BELFRY_HOME。',
    exposedProgram: (folder, path, id) =>
      `${folder} 中的智能体可以写入 ${path}，而你的检查 ${id} 会在沙箱之外运行其中的代码。` +
      '请把代码移到它写不到的地方，或改用工作区检查，后者只运行你信任过的内容。',
  },
)
