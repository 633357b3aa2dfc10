import { defineMessages } from './define'

/** Saving a change to one of the person's files. */
export const editMessages = defineMessages(
  {
    notSaved: (cause: string) => `Nothing was saved. ${cause}`,
    otherShape: 'the file holds something else here than this change expects; edit it by hand',
    wouldBreak: (problem: string) => `The change would leave a mistake in the file: ${problem}`,
    wouldDiffer: 'The file would not hold what was meant. Make this change by hand.',
    tooLarge: (file: string) => `${file} would grow past its limit of 4 MiB.`,
    locked: (file: string) =>
      `${file} is open in another program, or is read-only. Close it there or allow changes to it, then try again.`,
    forbidden: (file: string) => `You have no permission to change ${file} or its folder.`,
    diskFull: (file: string) => `The disk that holds ${file} is full.`,
    failed: (file: string, cause: string) => `${file} could not be written: ${cause}`,
    savedMeanwhile: (file: string) => `Another program has just saved ${file}. Try again.`,
    priceGone: 'This price is no longer in the file.',

    conflictTitle: 'The file has changed too',
    conflictText:
      'While this form was open, the file got other values for these. All other changes are kept from both.',
    field: 'Setting',
    sides: { mine: 'In this form', theirs: 'In the file' },
    keep: { mine: 'Save mine', theirs: "Keep the file's" },
    notSet: 'not set',
    discardTitle: 'Discard your changes?',
    discardText: 'What you entered in this form has not been saved.',
    discard: 'Discard',
    keepEditing: 'Keep editing',
  },
  {
    notSaved: (cause) => `未保存任何内容。${cause}`,
    otherShape: '文件中此处的内容与这次修改所需的不符，请手动修改',
    wouldBreak: (problem) => `这次修改会使文件出错：${problem}`,
    wouldDiffer: '修改后的文件内容会与预期不符，请手动修改。',
    tooLarge: (file) => `${file} 将超过 4 MiB 的大小上限。`,
    locked: (file) => `${file} 正被其他程序占用，或是只读文件。请在该程序中关闭它或取消只读，然后重试。`,
    forbidden: (file) => `没有权限修改 ${file} 或它所在的文件夹。`,
    diskFull: (file) => `${file} 所在的磁盘已满。`,
    failed: (file, cause) => `无法写入 ${file}：${cause}`,
    savedMeanwhile: (file) => `其他程序刚刚保存了 ${file}，请重试。`,
    priceGone: '文件中已没有这条价格。',

    conflictTitle: '文件也被修改了',
    conflictText: '表单打开期间，文件中的以下设置被改成了别的值。双方的其他修改都会保留。',
    field: '设置项',
    sides: { mine: '表单中', theirs: '文件中' },
    keep: { mine: '保存我的值', theirs: '保留文件中的值' },
    notSet: '未设置',
    discardTitle: '放弃修改？',
    discardText: '表单中填写的内容尚未保存。',
    discard: '放弃',
    keepEditing: '继续编辑',
  },
)
