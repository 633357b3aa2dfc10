export const anyOf = (...patterns: RegExp[]): string => patterns.map(({ source }) => source).join('|')

/** A date, a time of day, an epoch time, a duration, a rate or an address, each without its first digit. */
const REST_OF_NUMBER = anyOf(
  /\d{3}[-/]\d\d[-/]\d\d[T ]\d[\d:.,_]*/,
  // Google's logs follow the time with the thread.
  /\d?:\d\d:\d\d(?:[.,]\d+(?: +\d+(?= \S+:\d+\]))?)?/,
  /(?<=1)\d{9}(?:\d{3})?(?:\.\d+)?\b/,
  /\d*(?:h ?\d+)?(?:m(?:in)? ?\d+)?(?:\.\d+)? ?(?:(?:[nµum]?s|m?secs?|(?:milli)?seconds?|mins?|minutes?|(?:[kKMG]i?B|it)\/s)\b|毫?秒)/,
  /(?<=0)x[\da-f]{6,}/,
)

/** A process id, a seed or a client's port, told by what stands around it. Again without its first digit. */
const REST_OF_ID = anyOf(
  /(?<=(?:\b(?:p?pid|P?PID|Pid|tid|TID|LWP|[Pp]rocess(?: id| ID)?|[Tt]hread|goroutine|[Ss]eed)|进程)["']?[ :=#(-]{0,3}\d)\d*/,
  /(?<=(?:\(node:|\/proc\/|\bcore\.|\bpytest-)\d)\d*/,
  // Sanitizers, syslog, Rust's panics and a shell's jobs.
  /(?<===\d)\d+(?===)|(?<=\w\[\d)\d{2,}(?=\]: )|(?<=' \(\d)\d+(?=\) panicked)/,
  /(?<=\[\d\][ +-]+\d)\d{2,}\b/,
  /(?<=(?:\.\d{1,3}|localhost|\]):[3-6])\d{4}\b/,
)

/** A date and time inside a name. */
const REST_OF_NAME = /(?<=2)0\d\d-?[01]\d-?[0-3]\d[T_-]\d\d[\w-]*/.source

/** What is directly in a temp folder, and the temp names of gcc, mktemp, Python and rustc anywhere. */
const TEMP_NAME = anyOf(
  /(?<=(?:\/tmp|\/folders\/\S\S\/[\w+-]{1,40}\/T|[/\\]Temp\\?).)[\w.~-]+/,
  /cc[A-Za-z\d]{6}(?=\.)|(?:\.?tmp[._-]?|rustc)\w{6,}/,
)

/** Node's test durations, where DSH put a long output, its name for a job, and the kernel's seconds since boot. */
const LABELLED = anyOf(
  /_ms(?<=\bduration_ms):? [\d.]+/,
  /: (?<=(?:full output|result stored at): )\S+/,
  /-(?<=\bjob \w+-)\w+/,
  /\[ {0,4}\d+\.\d{6}\] /,
)
/** How a shell reports a signal. It pads the process id. */
const DIED = /: +\d+ (?=Segmentation fault|Aborted|Killed|Terminated|Bus error|Illegal instruction|Floating point)/

/**
 * Each branch starts at a rare character and looks back, which lets V8 skip over prose and code many times faster than
 * with a leading `\b`.
 */
const VOLATILE = new RegExp(
  String.raw`\d(?<!\d\d)(?:(?<!\w\d)(?:${REST_OF_NUMBER}|${REST_OF_ID})|${REST_OF_NAME})|[/\\](?:${TEMP_NAME})|${LABELLED}|${DIED.source}`,
  'g',
)
/** What leads up to a name that CMake, ROS 2, pip, Docker or a web service makes anew each time. */
const BEFORE_FRESH_NAME =
  /cmTC_|TryCompile-|_ros2cli_|pip-install-\w+[/\\][\w.-]{1,80}_|---> Running in |on endpoint \S{1,80} \(|[Cc]ontainer (?=[\da-f]{12})|(?:[Rr]equest|[Tt]race)[ _-]?(?:id|Id|ID)["']?[:=] ?["']?/
/** UUIDs and numbered logs start with any character, so each is looked for only in a text that shows a sign of one. */
const SLOW_TO_FIND = [
  { sign: BEFORE_FRESH_NAME, pattern: new RegExp(String.raw`(?:${BEFORE_FRESH_NAME.source})[\w-]+`, 'g') },
  { sign: /-[\da-f]{4}-[\da-f]{4}-/, pattern: /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/g },
  {
    sign: /\.(?:log(?!\()|tmp)\b|logs?[/\\]/,
    pattern: /(?<![\w.-])(?=[\w.-]*\d)(?:[\w.-]*\.(?:log|tmp)\b|(?<=\blogs?[/\\])[\w.-]+)/g,
  },
]
/** Long enough that masking seldom halves a text, so a sample of it can be filled. */
const PLACEHOLDER = '#'.repeat(20)

/** Hides what differs between two runs that came to the same thing. */
export function masked(text: string): string {
  let rest = text
  for (const { sign, pattern } of SLOW_TO_FIND) if (sign.test(rest)) rest = rest.replace(pattern, PLACEHOLDER)
  return rest.replace(VOLATILE, PLACEHOLDER)
}
