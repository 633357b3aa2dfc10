import type { LiveCode } from '../api/checks'
import { formatCount } from '../format'
import { defineMessages } from './define'

type Reasons = Record<LiveCode['why'], (name: string) => string>

/** What the trust dialog and `belfry trust` both say. */
export const trustMessages = defineMessages(
  {
    liveTitle: 'The agent can still change what this check runs',
    copyTitle: 'This check may miss files beside its script',
    live: {
      tool: (name) => `${name} loads code from the workspace as it is at that moment.`,
      git: () => 'git obeys the repository’s settings and hooks, which can start programs.',
      installed: (name) => `${name} belongs to what is installed in the workspace, which is not copied.`,
      inPlace: (name) => `${name} cannot run from a copy. It is compared before each run, but what it loads is not.`,
      started: (name) => `A script may start ${name} from the workspace, and not from the copy.`,
      computed: (name) =>
        `Belfry cannot tell which code ${name || 'the command'} loads, so it may load any in the workspace.`,
      inTemp: (name) => `${name} is in the temp folder, where any agent can write.`,
      seesCopy: (name) =>
        `${name} may take the copy for its own folder. The files there are links, which a search can miss, so name them from the working folder.`,
      tooMany: () => 'It loads more files than Belfry copies, so it may load any in the workspace.',
    } satisfies Reasons as Reasons,
    files: 'Files',
    states: { new: 'New', changed: 'Changed', deleted: 'Deleted', trusted: 'Trusted', data: 'Data' },
    program: 'Program',
    asData: 'Treat as data',
    asDataHint: 'It may change without asking you. Choose this only for a file that is read, and never run.',
    asksAgain: 'After you save, Belfry shows this file and asks you to trust it.',
    dataOption: (path: string) => `If it is only read, --data ${path} lets it change without asking.`,
    view: 'What to show',
    changes: 'Changes',
    whole: 'Whole file',
    binary: (bytes: number) => `A binary file of ${formatCount(bytes)} bytes, which cannot be shown.`,
    large: 'Larger than 4 MiB, or not a regular file, so it is neither shown nor copied.',
    outdated: 'It has changed again, so this version cannot be shown.',
    omitted: (count: number) =>
      `${count} more ${count === 1 ? 'line is' : 'lines are'} not shown. Read the file itself first.`,
  },
  {
    liveTitle: '智能体仍能改变这项检查运行的内容',
    copyTitle: '这项检查可能漏掉脚本旁边的文件',
    live: {
      tool: (name) => `${name} 会加载工作区里当时的代码。`,
      git: () => 'git 会遵循仓库的配置和钩子，而它们可以启动程序。',
      installed: (name) => `${name} 属于安装在工作区里的软件，这些不会被复制。`,
      inPlace: (name) => `${name} 无法从副本运行。每次运行前会核对它，但不会核对它加载的内容。`,
      started: (name) => `脚本可能从工作区而不是副本启动 ${name}。`,
      computed: (name) =>
        `Belfry 无法确定${name ? ` ${name} ` : '这条命令'}会加载哪些代码，它可能加载工作区里的任何代码。`,
      inTemp: (name) => `${name} 位于临时文件夹，任何智能体都能写入。`,
      seesCopy: (name) =>
        `${name} 可能把副本当作自己所在的文件夹。那里的文件都是链接，搜索时可能被漏掉，请从工作目录指定它们。`,
      tooMany: () => '它加载的文件超出了 Belfry 的复制上限，因此可能加载工作区里的任何代码。',
    },
    files: '文件',
    states: { new: '新增', changed: '已变更', deleted: '已删除', trusted: '已信任', data: '数据' },
    program: '程序',
    asData: '视为数据',
    asDataHint: '它变化时不再询问你。仅适用于只被读取、不会被运行的文件。',
    asksAgain: '保存后，Belfry 会显示这个文件并请你确认信任。',
    dataOption: (path) => `如果它只被读取，加上 --data ${path} 后，它变化时不再询问。`,
    view: '显示内容',
    changes: '改动',
    whole: '全文',
    binary: (bytes) => `二进制文件，共 ${formatCount(bytes)} 字节，无法显示。`,
    large: '超过 4 MiB 或不是普通文件，因此不显示，也不复制。',
    outdated: '它又发生了变化，因此无法显示这个版本。',
    omitted: (count) => `另有 ${count} 行未显示。请先阅读文件本身。`,
  },
)

export const cautionTitle = (live: LiveCode[]): 'copyTitle' | 'liveTitle' =>
  live.every(({ why }) => why === 'seesCopy') ? 'copyTitle' : 'liveTitle'
