import { readdir } from 'node:fs/promises'
import { homedir } from 'node:os'
import { basename, dirname, join, resolve } from 'node:path'
import { type Directive, type Line, LineType, parse } from 'ssh-config'
import { messageOf } from '#shared/errors'
import { expandHome } from '#shared/node/paths'
import { Trouble } from '../trouble'
import { readSetupFile } from '../setup-file'
import { matchesPatterns } from './patterns'

const MAX_INCLUDE_DEPTH = 16
const KEYWORDS = [
  'hostname',
  'port',
  'user',
  'identityfile',
  'identitiesonly',
  'identityagent',
  'hostkeyalias',
  'userknownhostsfile',
  'globalknownhostsfile',
  'proxyjump',
  'proxycommand',
] as const

type Keyword = (typeof KEYWORDS)[number]
export type HostOptions = Partial<Record<Keyword, string[]>>

interface Query {
  alias: string
  localUser: string
  /** Starts with what the destination itself sets, since the first value wins. */
  options: HostOptions
}

/** A block applies, does not, or depends on the named criterion, which only ssh itself could decide. */
type Applies = boolean | string

export const inSshFolder = (name: string): string => join(homedir(), '.ssh', name)

const wordsOf = ({ value }: Directive): string[] => (Array.isArray(value) ? value.map(({ val }) => val) : [value])

function matchApplies(words: string[], { alias, localUser, options }: Query): Applies {
  const subjects: Record<string, string> = {
    host: options.hostname?.[0]?.replaceAll('%h', alias) ?? alias,
    originalhost: alias,
    user: options.user?.[0] ?? localUser,
    localuser: localUser,
  }
  let applies: Applies = true
  for (let word = words.shift(); word; word = words.shift()) {
    const name = word.toLowerCase().replace(/^!/, '')
    const standsAlone = ['all', 'final', 'canonical'].includes(name)
    const patterns = standsAlone ? [] : (words.shift()?.split(',') ?? [])
    const subject = subjects[name]
    const holds = standsAlone ? name !== 'canonical' : subject && matchesPatterns(patterns, subject)
    if (holds === undefined) applies = `Match ${name}`
    else if (holds === word.startsWith('!')) return false
  }
  return applies
}

/** Wildcards may be in any part of the path. */
async function expandGlob(pattern: string): Promise<string[]> {
  if (!/[*?]/.test(pattern)) return [pattern]
  const paths: string[] = []
  for (const folder of await expandGlob(dirname(pattern))) {
    const names = (await readdir(folder).catch(() => [])).filter((name) => !name.startsWith('.')).sort()
    paths.push(...names.filter((name) => matchesPatterns([basename(pattern)], name)).map((name) => join(folder, name)))
  }
  return paths
}

function take(line: Directive, file: string, { options }: Query, applies: Applies): void {
  const keyword = KEYWORDS.find((known) => known === line.param.toLowerCase())
  if (!keyword) return
  const isProxy = keyword.startsWith('proxy')
  if (keyword !== 'identityfile' && (isProxy ? (options.proxyjump ?? options.proxycommand) : options[keyword])) return
  const words = wordsOf(line)
  // Passing over either could reach another machine than ssh would.
  const needed = typeof applies === 'string' ? applies : keyword === 'proxycommand' && words[0] !== 'none' && line.param
  if (needed) throw new Trouble('config', (say) => say.configNeedsCommand(needed, file))
  options[keyword] = [...(options[keyword] ?? []), ...words]
}

async function readLines(file: string): Promise<Line[]> {
  const text = await readSetupFile(file)
  try {
    return parse(text ?? '')
  } catch (error) {
    throw new Trouble('config', (say) => say.unreadableFile(file, messageOf(error)))
  }
}

// The library's own compute() has no Include, and starts nslookup for CanonicalizeHostname.
async function walk(lines: Line[], file: string, query: Query, applies: Applies, depth: number): Promise<void> {
  if (depth > MAX_INCLUDE_DEPTH) throw new Trouble('config', (say) => say.configTooDeep('Include', MAX_INCLUDE_DEPTH))
  for (const line of lines) {
    if (line.type !== LineType.DIRECTIVE) continue
    const [keyword, words] = [line.param.toLowerCase(), wordsOf(line)]
    if ('config' in line) {
      const inner = keyword === 'host' ? matchesPatterns(words, query.alias) : matchApplies(words, query)
      if (inner) await walk(line.config, file, query, inner === true ? applies : inner, depth)
    } else if (keyword === 'include') {
      const found = await Promise.all(words.map((word) => expandGlob(resolve(inSshFolder(''), expandHome(word)))))
      for (const path of found.flat()) await walk(await readLines(path), path, query, applies, depth + 1)
    } else take(line, file, query, applies)
  }
}

/** What ~/.ssh/config says about one host. No program is ever started. */
export async function readHostOptions(alias: string, given: HostOptions, localUser: string): Promise<HostOptions> {
  const query = { alias, localUser, options: { ...given } }
  const file = inSshFolder('config')
  await walk(await readLines(file), file, query, true, 0)
  return query.options
}
