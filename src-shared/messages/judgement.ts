import { defineMessages } from './define'

/** What `belfry rules test` and the interlock form say of a command. */
export const judgementMessages = defineMessages(
  {
    passes: 'Runs',
    verdicts: {
      deny: (id: string) => `Refused by ${id}`,
      ask: (id: string) => `Needs a person's approval by ${id}`,
      advise: (id: string) => `Runs with advice from ${id}`,
      allow: (id: string) => `Runs, since ${id} allows it`,
    },
    unless: (ids: string[]) => `, unless ${ids.join(' and ')} ${ids.length > 1 ? 'are' : 'is'} ok`,
    runs: (command: string, script?: string) => `${script ?? 'It'} runs: ${command}`,
    matchesPattern: "It matches the rule's pattern.",
    everyCall: 'The rule is for every call of this tool.',
    tooSlow: "The rule's pattern could not be tested in time.",
    hazard: (what: string) => `It cannot be undone: ${what}.`,
    noRule: 'No rule applies to it.',
    excepted: (ids: string[]) => `It is always allowed by ${ids.join(' and ')}.`,
    watchOnly: 'No rule is in force, since plugin.watchOnly is on.',
    unread: (script: string) =>
      `${script} was not read: it is missing, on another computer, in an installed package, or run by another script. If it drives the device, add it to the programs.`,
    noFolder: (folder: string) => `${folder} is not a folder`,
  },
  {
    passes: '可以运行',
    verdicts: {
      deny: (id) => `被 ${id} 拒绝`,
      ask: (id) => `按 ${id} 的要求，需要有人批准`,
      advise: (id) => `可以运行，并附上 ${id} 的建议`,
      allow: (id) => `可以运行，${id} 已放行`,
    },
    unless: (ids) => `，除非 ${ids.join('、')} ${ids.length > 1 ? '都' : ''}正常`,
    runs: (command, script) => `${script ? `${script} ` : '它'}会运行：${command}`,
    matchesPattern: '它与规则的表达式匹配。',
    everyCall: '该规则适用于此工具的所有调用。',
    tooSlow: '未能及时完成规则表达式的匹配。',
    hazard: (what) => `此操作无法撤销：${what}。`,
    noRule: '没有规则适用于它。',
    excepted: (ids) => `它是 ${ids.join('、')} 始终允许的命令。`,
    watchOnly: 'plugin.watchOnly 已开启，所有规则都不生效。',
    unread: (script) =>
      `没有读取 ${script}：它不存在、在另一台电脑上、属于已安装的软件包，或由另一个脚本运行。如果它会驱动设备，请把它加入程序列表。`,
    noFolder: (folder) => `${folder} 不是文件夹`,
  },
)

/** What the model is told too. */
export const scriptMessages = defineMessages(
  {
    runs: (script: string, command: string) => `The script ${script} runs ${command}.`,
    unclear: (script: string) => `${script} cannot be read whole as it will run, so it counts as running the program.`,
  },
  {
    runs: (script, command) => `脚本 ${script} 会运行 ${command}。`,
    unclear: (script) => `无法完整读取 ${script} 运行时的内容，因此视为会运行该程序。`,
  },
)
