import { randomBytes } from 'node:crypto'

/** Prints `posix2` only in a shell that understands the rest of this file. */
export const POSIX_PROBE = { command: 'exec 3<&0; echo posix$((1+1))', answer: /posix2$/m }

/**
 * Dropbear 2022.82 to 2024.85 closes a session that has yet to start when another's command ends, and then starts its
 * shell all the same. If that shell ends before Belfry has closed the session too, Dropbear drops the whole link.
 */
const OUTLAST_THE_CLOSE = String.raw`{ \s\l\e\e\p 5; \e\x\i\t 1; }`

/**
 * All that the host's process list shows of the shell: `read`, then `eval`. The command comes on standard input, or
 * `pgrep -f train.py` would find the shell that runs it. The backslashes keep `pgrep -f eval` from doing the same.
 */
export const READ_AND_RUN = String.raw`_1='${'\n'}'; \r\e\a\d -r _0 || ${OUTLAST_THE_CLOSE}; \e\v\a\l "$_0"`

/** Dropbear gives a command no process group of its own. Each process is stopped first, so that it starts no more. */
const KILL_TREE = [
  '_k() { kill -STOP $1; ( for s in /proc/[0-9]*/stat; do read -r l <$s &&',
  'case ${l##*\\) } in ?" $1 "*) _k ${l%% *};; esac; done ); kill -9 $1; }; _k $$',
].join(' ')

/**
 * sshd lets a command run on when its channel or link closes, and older ones ignore signals for root. So a watcher
 * waits for the end of standard input, and kills the process group if the command is still there.
 */
const GUARD = `exec 3<&0 </dev/null; ( { read -r line <&3; kill -0 $$ && { kill -9 -$$ || { ${KILL_TREE}; }; }; } >/dev/null 2>&1 & ); exec 3<&-`

/** Divides what the shell's start-up files print from what the command does. */
const START = `start-${randomBytes(8).toString('hex')}`

/** Quotes for sh, and for fish and csh too. */
export const quoteWords = (words: readonly string[]): string =>
  words.map((word) => `'${word.replaceAll("'", `'"'"'`)}'`).join(' ')

/** The one line that `READ_AND_RUN` waits for. `$_1` holds a line break. */
export const scriptFor = (command: string): string =>
  `${GUARD}; echo ${START}; echo ${START} >&2; eval ${quoteWords([command]).replaceAll('\n', `'"$_1"'`)}\n`

export function afterStart(output: Buffer): Buffer {
  const mark = `${START}\n`
  const at = output.indexOf(mark)
  return at < 0 ? output : output.subarray(at + mark.length)
}
