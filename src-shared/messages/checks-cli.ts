import { defineMessages } from './define'

/** What `belfry check` and `belfry trust` print. */
export const checkCliMessages = defineMessages(
  {
    tally: (ok: number, all: number) => `${ok} of ${all} ok`,
    trust: { trusted: 'already trusted', new: 'new', changed: 'changed', deleted: 'deleted, and will be forgotten' },
    before: 'was',
    file: (path: string, changed: boolean) => `names the file ${path}${changed ? ', which has changed' : ''}`,
    warning: [
      "These checks run as you, outside the agent's sandbox, until you remove the workspace on the Checks page.",
      'Scripts run from a private copy of the files above. Trusting one trusts all the code that it goes on to start.',
    ],
    confirm: 'Trust them? [y/N] ',
    declined: 'Nothing was trusted.',
    nothingToTrust: (file: string) => `${file} has no checks`,
    ownFile: (file: string) => `${file} is your own file, and needs no trust.`,
    trusted: (count: number, folder: string) => `Trusted ${count} ${count === 1 ? 'check' : 'checks'} in ${folder}`,
  },
  {
    tally: (ok, all) => `共 ${all} 项，${ok} 项正常`,
    trust: { trusted: '已信任', new: '新增', changed: '有改动', deleted: '已删除，将不再保留' },
    before: '原为',
    file: (path, changed) => `用到文件 ${path}${changed ? '（已改动）' : ''}`,
    warning: [
      '这些检查会以你的身份在智能体的沙箱之外运行，直到你在“检查”页面移除该工作区。',
      '脚本从上述文件的私有副本运行。信任一个脚本，就是信任它接着启动的全部代码。',
    ],
    confirm: '要信任它们吗？[y/N] ',
    declined: '未信任任何检查。',
    nothingToTrust: (file) => `${file} 中没有检查`,
    ownFile: (file) => `${file} 是你自己的文件，无需信任。`,
    trusted: (count, folder) => `已信任 ${folder} 中的 ${count} 项检查`,
  },
)
