import type { Catalog, Language } from '../messages/define'

type Message = string | ((...values: never[]) => unknown)

/** One form of one message, by which its values can be read back out of a text. */
export interface Template {
  name: string
  /** The fixed text before, between and after the values. */
  words: string[]
  /** The message in `language`, with the values in the order in which the text has them. */
  fill(values: string[], language: Language): string
}

const MARK = /([\uE000-\uE00F])/
const markOf = (position: number) => String.fromCharCode(0xe000 + position)

/** Messages leave out a value that is empty, and have a singular. */
const SPECIAL_VALUES = ['', '1', 1]

/** A count must be a number again, for the singular and for arithmetic. */
const typed = (text: string) => (String(Number(text)) === text ? Number(text) : text)

function say(message: Message, values: unknown[]): string | undefined {
  if (typeof message === 'string') return message
  // A message that takes a list fails on text.
  for (const given of [values, values.map((value) => [value])]) {
    try {
      return String(message(...(given as never[])))
    } catch {
      continue
    }
  }
  return undefined
}

function formsOf(name: string, messages: Catalog<Message>, from: Language): Template[] {
  const message = messages[from]
  const marks = Array.from({ length: typeof message === 'string' ? 0 : message.length }, (_, index) => markOf(index))
  const general = say(message, marks)
  const special = marks.flatMap((mark, index) =>
    SPECIAL_VALUES.map((value) => (marks as unknown[]).with(index, value)).filter(
      (values) => say(message, values) !== general?.replaceAll(mark, String(values[index])),
    ),
  )
  return [marks, ...special].flatMap((values): Template[] => {
    const parts = say(message, values)?.split(MARK)
    if (!parts) return []
    const order = parts.filter((_, index) => index % 2 === 1)
    const fill: Template['fill'] = (found, language) => {
      const given = values.map((value) =>
        order.includes(value as string) ? typed(found[order.indexOf(value as string)]!) : value,
      )
      return say(messages[language], given) ?? ''
    }
    return [{ name, words: parts.filter((_, index) => index % 2 === 0), fill }]
  })
}

/** Every form of every message of a catalog, as it reads in the language `from`. */
export function templatesOf(catalog: Catalog<unknown>, from: Language, name = ''): Template[] {
  const messages = catalog[from]
  if (typeof messages !== 'object' || messages === null) return formsOf(name, catalog as Catalog<Message>, from)
  const { en, 'zh-CN': chinese } = catalog as Catalog<Record<string, unknown>>
  return Object.keys(messages).flatMap((key) => templatesOf({ en: en[key], 'zh-CN': chinese[key] }, from, key))
}

/** Where only a space parts a name from an amount, the name may have spaces and digits of its own. */
function partAtAmounts(values: string[], words: string[]): string[] {
  const at = words.indexOf(' ', 1)
  const [, ...parted] =
    (at > 0 && at < values.length && /^(.+) (-?\d.*)$/.exec(`${values[at - 1]} ${values[at]}`)) || []
  return parted.length ? values.toSpliced(at - 1, 2, ...parted) : values
}

/** The values with which `text` is this template, if it is. Each but the last is as short as it can be. */
export function valuesIn({ words }: Template, text: string): string[] | undefined {
  const [first = '', last = ''] = [words[0], words.at(-1)]
  if (words.length === 1) return text === first ? [] : undefined
  if (!text.startsWith(first) || !text.endsWith(last)) return undefined
  const values: string[] = []
  let rest = text.slice(first.length, text.length - last.length)
  for (const word of words.slice(1, -1)) {
    const at = rest.indexOf(word, 1)
    if (at < 0) return undefined
    values.push(rest.slice(0, at))
    rest = rest.slice(at + word.length)
  }
  return rest ? partAtAmounts([...values, rest], words) : undefined
}
