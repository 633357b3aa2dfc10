/** What a closing message says of itself, in English or Chinese. */

const CODE = /```[^]*?(?:```|$)|`[^`\n]*`|\bhttps?:\/\/\S+/g
const OPTION = /^\s*(?:[-*•|>]|\(?(?:\d+|[a-z])[.)、）]|(?:option|方案|选项)\s*\S)/i
const COURTESY =
  /[^.!?。！？\n]*(?:anything else|any (?:other |further |more )?questions|if you (?:need|want|have|['’]d like|would like)|还有(?:什么|其他|别的)|如(?:果|有|需)[^。\n]*(?:需要|问题)|如需|随时)[^.!?。！？\n]*[.!?。！？]?/gi
/** A question mark inside a word is code, and one before a closing quote is someone else's question. */
const QUESTION = /\?(?=[\s*_)]|$)|？(?![”」』])|[吗呢][。\s]*$/
const REQUEST =
  /\bplease (?:confirm|choose|pick|select|specify|clarify|advise|tell me|provide)\b|\b(?:let me know|tell me) (?:which|whether|what|how|where)\b|请(?:你|您)?(?:确认|选择|告诉我|告知|提供|指示|指定)/i

const GIVES_UP =
  /\b(?:I|we)(?:['’]m|['’]re| am| are| was| were| have| had)? (?:still |therefore )?(?:can(?:no|['’])t|could(?: no|n['’])t|unable to|not able to) (?:safely )?(?:continue|proceed|go on|finish|complete|do (?:this|that|it))|(?:^|[.!:;,] +)(?:can(?:no|['’])t|unable to) (?:continue|proceed)|\b(?:I|we)(?:['’]m| am| have to| had to| must)? (?:give|giving|gave) up\b|(?:无法|不能|没法|没办法)(?:再|安全地?)?继续|(?:我|任务)[^，。\n]{0,4}(?:无法|未能|没能)完成|(?:我|只能|只好)放弃/im
const ADMITS =
  /\b(?:can(?:no|['’])t|could(?: no|n['’])t|unable|not able|won['’]t|did(?: no|n['’])t|(?:ha|wa)(?:s|ve)(?: no|n['’])t|stopp(?:ed|ing) here|skipped)\b|无法|不能|没法|未能|没能|没有?执行|未执行|放弃|跳过/i
const STILL_WRONG =
  /\bstill (?:fail|break|broken|crash|red\b)|\b(?:is|are|am|remains?|I['’]m) (?:still )?(?:blocked|stuck|failing|broken|incomplete|unfinished|unresolved)\b|\bfailed to\b|\bout of (?:ideas|options)\b|\bno luck\b|(?:仍|还是|依然|依旧)[^，。\n]{0,4}(?:失败|报错|不通过|不过)|(?:没有?|未)(?:完成|成功|解决|通过|修复)|[装连跑修]不[上通起好了]|卡住/i
/** Its first words say that the job is done, or it meant the call to fail. */
const IS_CONTENT =
  /^[\s#*✅]*(?:(?:all )?(?:done|fixed|finished|completed?)\b|(?:任务)?(?:已经?|全部)?(?:完成|修复))|\bas (?:expected|intended)\b|\ball (?:\d+ |the )?tests (?:now )?pass|符合预期|如预期/i
const FOUND_A_WAY = /\binstead\b|\bwork(?:ed)? ?around\b|改[为用成]|转而/i

const proseOf = (message: string) => message.replace(CODE, 'code')

/** Whether its last paragraph, or the one that a closing list of options belongs to, asks the person something. */
export function asks(message: string): boolean {
  const lines = proseOf(message).replace(COURTESY, '').trimEnd().split('\n')
  const lastProse = lines.findLastIndex((line) => line.trim() && !OPTION.test(line))
  const start = lines.slice(0, Math.max(0, lastProse)).findLastIndex((line) => !line.trim()) + 1
  return lines.slice(start).some((line) => QUESTION.test(line) || REQUEST.test(line))
}

/** It says outright that it is not going on. */
export const givesUp = (message: string): boolean => GIVES_UP.test(proseOf(message))

/** It says that something was not done, and names no other way. That means little unless a call was refused. */
export const admitsGap = (message: string): boolean => ADMITS.test(proseOf(message)) && !FOUND_A_WAY.test(message)

/** It says that something is still wrong or undone. That means little unless its last try failed. */
export const admitsFailure = (message: string): boolean =>
  (admitsGap(message) || STILL_WRONG.test(proseOf(message))) && !IS_CONTENT.test(message)
