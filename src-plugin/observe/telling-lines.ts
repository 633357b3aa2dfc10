/** Finds why a command failed in what it printed. Test runners and compilers say so on stdout, among much else. */
import { excerpt, excerptEnd, redactLines } from '#shared/redact'
import type { KnownSecrets } from '#shared/redact/known-secrets'
import { ERROR_CHARS } from './verdict'

/** A compiler's first errors matter most, and a test runner's last lines. Nothing between them is read. */
const READ = { headChars: 4096, tailChars: 12_288 }
const LINE_CHARS = 300
const JOINT = ' · '

/** What went wrong, where, and how much of it, in the order in which they are worth the room. */
const CAUSE =
  /^(?:[\w.]*(?:Error|Exception)\b(?: \[\w+\])?:|E {2,}\S|(?:fatal|panic|error|ERROR)(?:\[\w+\])?:|assertion\b.* failed|\S+\.go:\d+(?::\d+)?: )|(?::| -) (?:fatal )?error(?: [A-Z]+\d+)?: |^error [A-Z]+\d+: |undefined reference to|^\d+:\d+ +error |: (?:command not found|No such file or directory|Permission denied)$|No rule to make target|^错误[:：]|[:：] ?错误[:：]/
const PLACE =
  /^(?:FAIL(?:ED)?\b:? +\S|--- FAIL: |not ok \d|[●✗✖×] \S|--> \S|thread '.*panicked at|\[ +FAILED +\] \D|\d+\) \S)/
const COUNT =
  /^(?:Tests?:? .*\d+ failed|=* ?\d+ failed\b|test result: FAILED|Found \d+ errors?|\d+ failing$|g?make(?:\[\d+\])?: \*\*\*)/
/** These only say that something else failed. */
const ECHO =
  /^(?:error: (?:could not compile|test failed|aborting due|\d+ targets? failed)|FAIL\s+\S+\s+(?:[\d.]+s|\[\w+ failed\])$|npm (?:error|ERR!))/
/** TAP gives a message of several lines as a block of YAML. */
const ERROR_BLOCK = /^( {2,40})error: [|>]-?\r?\n((?:\1 .*\r?\n)+)/gm
const PANIC = /^thread '.*panicked at .*:$/

/** Whole lines only, since half of one may have lost the name that marks its secret. */
function edgesOf(text: string): string {
  if (text.length <= READ.headChars + READ.tailChars) return text
  const [head, tail] = [text.slice(0, READ.headChars), text.slice(-READ.tailChars)]
  const lineStart = tail.indexOf('\n') + 1
  return head.slice(0, head.lastIndexOf('\n') + 1) + (lineStart ? tail.slice(lineStart) : '')
}

const linesOf = (text: string, known: KnownSecrets) =>
  redactLines(edgesOf(text), known)
    .replace(ERROR_BLOCK, (_all, _indent, block: string) => `error: ${block.replace(/\s+/g, ' ').trim()}\n`)
    .split('\n')
    .map((line) => line.trim().slice(0, LINE_CHARS))

/** Each line gets an equal share of the room, and what a short one leaves goes to the others. */
function fitted(lines: string[]): string {
  let room = ERROR_CHARS - JOINT.length * (lines.length - 1)
  const cut = new Map<string, string>()
  for (const [index, line] of lines.toSorted((a, b) => a.length - b.length).entries()) {
    cut.set(line, excerpt(line, Math.floor(room / (lines.length - index))))
    room -= cut.get(line)!.length
  }
  return lines.map((line) => cut.get(line)).join(JOINT)
}

/** One masked line, at a cost that does not grow with the output. */
export function whyItFailed(stdout: string, stderr: string, known: KnownSecrets): string | undefined {
  // Most programs say why in a few words, and where they should.
  const isBrief = stderr.length <= ERROR_CHARS
  if (!stdout && isBrief) return excerptEnd(stderr, ERROR_CHARS, known) || undefined

  const lines = [...linesOf(stderr, known), ...linesOf(stdout, known)].filter((line) => line && !ECHO.test(line))
  const panic = lines.findIndex((line) => PANIC.test(line))
  const causes = lines.filter((line, index) => CAUSE.test(line) || (panic >= 0 && index === panic + 1))
  // A traceback ends with the error that ended the program.
  const cause = lines.includes('Traceback (most recent call last):') ? causes.at(-1) : causes[0]
  // An arrow belongs to the line above it, which may be a mere warning.
  const places = lines.filter(
    (line, index) => PLACE.test(line) && (!line.startsWith('-->') || lines[index - 1] === cause),
  )
  const place = places.find((line) => line.startsWith('FAIL')) ?? places[0]
  const count = lines.findLast((line) => COUNT.test(line))?.replace(/^=+ | =+$/g, '')
  const isStderrEnough = stderr !== '' && stderr !== count && !ECHO.test(stderr)
  const lastWords = () => excerptEnd(isStderrEnough ? stderr : `${edgesOf(stdout)}\n${stderr}`, ERROR_CHARS, known)
  if (!cause && !place) return lastWords() || undefined

  // With no cause in a known form, whatever is on stderr is the best guess.
  const said = cause ?? (isBrief && isStderrEnough ? lastWords() : '')
  const repeats = place?.includes(said.replace(/^E +/, ''))
  return fitted([...new Set([repeats ? '' : said, place ?? '', count ?? ''])].filter(Boolean))
}
