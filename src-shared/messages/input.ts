import { defineMessages } from './define'

const TYPE_NAMES_EN: Record<string, string> = {
  string: 'text in quotes',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list in [ ]',
  object: 'an object in { }',
  record: 'an object in { }',
}

const TYPE_NAMES_ZH: Record<string, string> = {
  string: '带引号的文本',
  number: '数字',
  int: '整数',
  boolean: 'true 或 false',
  array: '用 [ ] 括起的列表',
  object: '用 { } 括起的对象',
  record: '用 { } 括起的对象',
}

export const typeNames = defineMessages(TYPE_NAMES_EN, TYPE_NAMES_ZH)

const MAX_NAMES = 5
const firstOf = (names: string[], comma: string) =>
  names.slice(0, MAX_NAMES).join(comma) + (names.length > MAX_NAMES ? '…' : '')

/** Mistakes in the files that people write. */
export const inputMessages = defineMessages(
  {
    unreadable: (cause: string) => `cannot be read: ${cause}`,
    locked: 'is locked by another program, and cannot be read until that lets go of it',
    tooLarge: (limit: string) => `is larger than ${limit}`,
    notAFile: 'is not a regular file',
    tooDeep: (limit: number) => `is nested more than ${limit} levels deep`,
    notUnicode: 'is not UTF-8 or UTF-16 text; save it as UTF-8',
    empty: 'is empty',
    gone: 'is missing, and what it defined stays in force; put it back, or save one that lists none',
    staysInForce: (names: string[]) =>
      ` (until the file has no mistakes, these stay in force: ${firstOf(names, ', ')})`,
    notKept: (cause: string) =>
      `could not be copied, so a mistake in it would cost its contents at a restart: ${cause}`,
    notAnObject: 'must hold an object in { }',
    endsEarly: 'ends too early: a closing quote, } or ] is missing, or the file is only half written',
    backslash: 'a backslash starts an escape in JSON; write paths as "D:/robot/x.json" or "D:\\\\robot\\\\x.json"',
    wrongPunctuation: (found: string) =>
      `${found} is not JSON punctuation; use straight double quotes and ASCII , : { } [ ]`,
    commaMissing: 'a comma is missing before this',
    colonMissing: 'a colon is missing after the name',
    unclosedString: 'the closing quote is missing',
    unexpected: 'this is not valid JSON; names and text need double quotes',
    duplicateKey: (key: string) => `"${key}" is set twice in one object; keep one`,
    required: 'is required',
    wrongType: (expected: string, found: string) => `must be ${TYPE_NAMES_EN[expected] ?? expected}, not ${found}`,
    unknownKey: 'is not a known setting',
    notOneOf: (found: string, options: string) => `${found} is not one of ${options}`,
    didYouMean: (word: string) => `; did you mean "${word}"?`,
    atLeast: (limit: string) => `must be at least ${limit}`,
    moreThan: (limit: string) => `must be more than ${limit}`,
    atMost: (limit: string) => `must be at most ${limit}`,
    tooShort: (limit: string) => (limit === '1' ? 'must not be empty' : `needs a length of at least ${limit}`),
    tooLong: (limit: string) => `is longer than the limit of ${limit}`,
    invalid: 'has a value that is not accepted here',
    unsetVariable: (name: string) => `the environment variable ${name} is not set`,
    fixFirst: (problem: string) => `Fix the file first: ${problem}`,
  },
  {
    unreadable: (cause) => `无法读取：${cause}`,
    locked: '被另一个程序锁定，待其释放后才能读取',
    tooLarge: (limit) => `超过了 ${limit} 的大小上限`,
    notAFile: '不是普通文件',
    tooDeep: (limit) => `嵌套超过 ${limit} 层`,
    notUnicode: '不是 UTF-8 或 UTF-16 文本，请另存为 UTF-8',
    empty: '内容为空',
    gone: '不见了，其中定义的内容仍然有效；请将它放回，或保存一个列表为空的文件',
    staysInForce: (names) => `（在文件没有错误之前，以下各项继续生效：${firstOf(names, '、')}）`,
    notKept: (cause) => `无法保存副本，一旦写错，重启后其中的内容将失效：${cause}`,
    notAnObject: '必须是用 { } 括起的对象',
    endsEarly: '意外结束：缺少结尾的引号、} 或 ]，或者文件只写了一半',
    backslash: 'JSON 中反斜杠表示转义，路径请写成 "D:/robot/x.json" 或 "D:\\\\robot\\\\x.json"',
    wrongPunctuation: (found) => `${found} 不是 JSON 标点，请使用英文双引号和半角的 , : { } [ ]`,
    commaMissing: '此处之前缺少逗号',
    colonMissing: '名称之后缺少冒号',
    unclosedString: '缺少结尾的引号',
    unexpected: '不是有效的 JSON，名称和文本需要加双引号',
    duplicateKey: (key) => `"${key}" 在同一个对象中出现了两次，请只保留一个`,
    required: '必须填写',
    wrongType: (expected, found) => `应为${TYPE_NAMES_ZH[expected] ?? expected}，而不是 ${found}`,
    unknownKey: '不是已知的设置项',
    notOneOf: (found, options) => `${found} 不在可选值 ${options} 之中`,
    didYouMean: (word) => `；是否想写 "${word}"？`,
    atLeast: (limit) => `不能小于 ${limit}`,
    moreThan: (limit) => `应大于 ${limit}`,
    atMost: (limit) => `不能大于 ${limit}`,
    tooShort: (limit) => (limit === '1' ? '不能为空' : `长度至少为 ${limit}`),
    tooLong: (limit) => `长度超过上限 ${limit}`,
    invalid: '此处的值无效',
    unsetVariable: (name) => `环境变量 ${name} 未设置`,
    fixFirst: (problem) => `请先修正文件：${problem}`,
  },
)
