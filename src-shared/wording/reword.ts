import { alertMessages } from '../messages/alerts'
import { channelMessages } from '../messages/channels'
import { checkMessages } from '../messages/checks'
import { checkFileMessages } from '../messages/checks-file'
import { computerMistakes } from '../messages/computer-mistakes'
import { computerMessages } from '../messages/computers'
import { connectionMessages, ruleMessages } from '../messages/control-rules'
import type { Catalog, Language } from '../messages/define'
import { deviceMessages } from '../messages/devices'
import { editMessages } from '../messages/edit'
import { historyMessages } from '../messages/history'
import { inputMessages, typeNames } from '../messages/input'
import { linkMessages } from '../messages/link'
import { networkMessages } from '../messages/network'
import { phoneMessages } from '../messages/phone'
import { requestMessages } from '../messages/requests'
import { setupMessages } from '../messages/setup'
import { stopMessages } from '../messages/stops'
import { timeMessages } from '../messages/time'
import { templatesOf, valuesIn } from './templates'
import type { Template } from './templates'

/** Those whose messages the app keeps, passes on or throws. */
const CATALOGS: Catalog<unknown>[] = [
  checkMessages,
  deviceMessages,
  networkMessages,
  checkFileMessages,
  inputMessages,
  typeNames,
  ruleMessages,
  connectionMessages,
  editMessages,
  channelMessages,
  historyMessages,
  linkMessages,
  setupMessages,
  alertMessages,
  stopMessages,
  requestMessages,
  phoneMessages,
  computerMessages,
  computerMistakes,
]

/** They end in a path, or in what a device or a program said, which stays as it is to the end of the line. */
const QUOTING = new Set([
  'exited',
  'killed',
  'httpStatus',
  'gpuFailed',
  'unparsed',
  'noFile',
  'fileExists',
  'noFolder',
  'noProgram',
  'noShell',
  'cannotStart',
])
/** A value as JSON prints it, which may have been cut short. */
const DATA = /^["[{].*["\]}…]$/
const MAX_CHARS = 2000
const MAX_DEPTH = 6
const MAX_REMEMBERED = 4000
const HAN = /\p{Script=Han}/u
/** Where one message ends and another, which was added to it, begins. */
const SEAM = /; |；| \(|（/g
const UNITS = ['ms', 's', 'm', 'h', 'd'] as const

const otherThan = (language: Language): Language => (language === 'en' ? 'zh-CN' : 'en')
const hasWords = ({ words }: Template) => /\p{L}/u.test(words.join(''))
/** A template that begins with its own words is surer than one that begins with a value, and a long one than a short. */
const certainty = ({ words }: Template) => (words[0] ? 1000 : 0) + words.join('').length

const templates: Partial<Catalog<Template[]>> = {}
const templatesIn = (language: Language) =>
  (templates[language] ??= CATALOGS.flatMap((catalog) => templatesOf(catalog, language))
    .filter(hasWords)
    .sort((a, b) => certainty(b) - certainty(a)))

function asDuration(text: string, to: Language): string | undefined {
  const parts = text.split(/ (?=\d)/).map((part) => {
    const [, amount, word] = /^([\d.]+)(.+)$/.exec(part) ?? []
    const unit = UNITS.find((name) => timeMessages[otherThan(to)][name] === word)
    return unit && amount + timeMessages[to][unit]
  })
  return parts.every(Boolean) ? parts.join(' ') : undefined
}

const endsInQuote = ({ name, words }: Template) => QUOTING.has(name) && /(: |：)$/.test(words.at(-2) ?? '')

/** The words that follow it are then part of someone's text. */
const endsInsideQuotes = (value: string) => /^[^"]*"[^"]*[^"…]$/.test(value)

/** A single English word is more likely a name than a message. */
const mayBeMessage = (value: string) => (value.includes(' ') || HAN.test(value)) && !DATA.test(value)

function asOneMessage(
  text: string,
  to: Language,
  depth: number,
  isAllowed: (template: Template) => unknown,
  from = otherThan(to),
) {
  for (const template of templatesIn(from)) {
    const values = isAllowed(template) ? valuesIn(template, text) : undefined
    const overruns = (value: string) => endsInsideQuotes(value) || (endsInQuote(template) && /: |：/.test(value))
    if (!values || values.slice(0, -1).some(overruns) || template.fill(values, from) !== text) continue
    const isQuoted = (index: number) =>
      template.words[index]!.endsWith('"') || (endsInQuote(template) && index === values.length - 1)
    return template.fill(
      values.map(
        (value, index) => (!isQuoted(index) && mayBeMessage(value) && recognise(value, to, depth + 1)) || value,
      ),
      to,
    )
  }
  return undefined
}

/** `place: message`, as a mistake in a file or a host's refusal is given. */
function asLabelled(text: string, to: Language, depth: number): string | undefined {
  const [, label, rest] = /^(.+?)(?:: |：)(.+)$/.exec(text) ?? []
  const isPlace = label !== undefined && (/[\\/]/.test(label) || !/[ \p{Script=Han}]/u.test(label))
  const message = isPlace && recognise(rest!, to, depth + 1)
  return message ? `${label}: ${message}` : undefined
}

function asTwoMessages(text: string, to: Language, depth: number): string | undefined {
  const seam = [...text.matchAll(SEAM)].at(-1)
  if (!seam?.index) return undefined
  const [head, tail] = [text.slice(0, seam.index), text.slice(seam.index)]
  const addition = asOneMessage(tail, to, depth, ({ words }) => words[0])
  const first = addition && recognise(head, to, depth + 1)
  return first ? first + addition : undefined
}

function asList(text: string, to: Language, depth: number): string | undefined {
  const parts = text.split(/; |；/)
  const messages = parts.length > 1 ? parts.map((part) => recognise(part, to, depth + 1)) : [undefined]
  return messages.every(Boolean) ? messages.join(alertMessages[to].semicolon) : undefined
}

function recognise(text: string, to: Language, depth = 0): string | undefined {
  if (depth > MAX_DEPTH) return undefined
  return (
    asOneMessage(text, to, depth, endsInQuote) ??
    asOneMessage(text, to, depth, endsInQuote, to) ??
    asDuration(text, to) ??
    asList(text, to, depth) ??
    asTwoMessages(text, to, depth) ??
    asOneMessage(text, to, depth, ({ words }) => words[0]) ??
    asLabelled(text, to, depth) ??
    asOneMessage(text, to, depth, ({ words }) => !words[0])
  )
}

const remembered = new Map<string, string>()

/**
 * One of Belfry's own messages in `language`, whichever language it was written in. Any other text stays as it is.
 * Reasons and errors are masked and cut as whole sentences, so their facts are read back from the sentence.
 */
export function reword(text: string, language: Language): string {
  if (text.length > MAX_CHARS || (language === 'en' && !HAN.test(text))) return text
  const key = language + text
  if (!remembered.has(key)) {
    if (remembered.size >= MAX_REMEMBERED) remembered.clear()
    const whole = asOneMessage(text, language, 0, ({ words }) => words.some((word) => word.includes('\n')))
    remembered.set(key, whole ?? text.replaceAll(/.+/g, (line) => recognise(line, language) ?? line))
  }
  return remembered.get(key)!
}
