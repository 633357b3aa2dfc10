import { join, sep } from 'node:path'
import { literally } from '#shared/literally'
import type { CodeWord, Launch } from './launches'

/** Holds the private copy's folder, so that no script has to spell it in its own encoding. */
export const COPY_VARIABLE = 'BELFRY_COPY'

/** A word of a command that is to mean the copy of `path`. */
export interface Redirect {
  launch: Launch
  code: CodeWord
  path: string
}

const COMMAND_START = /(?:^|[;&|(){}`\uFEFF]|(?:^|[\s;{])\. |\s-(?:[a-z]{0,8}c|Command) ["'])[ \t]{0,80}/.source

/** The word with quotes around all of it, around none, or around the folder alone, as in `"$here"/lib.sh`. */
function typedForms(word: string): RegExp {
  const [, folder, rest = ''] = /^(\$\(.*\)|\$\{.*\}|\$\w+)(\/.*)$/.exec(word) ?? []
  const partly = folder ? `|"${literally(folder)}"${literally(rest)}` : ''
  return new RegExp(`(?<=^|[\\s@&])(?:(["']?)${literally(word)}\\1${partly})(?=$|[\\s<>])`)
}

function spelled({ launch: { shell, source }, code, path }: Redirect, before: string): string {
  if (shell === 'cmd') return `"%${COPY_VARIABLE}%\\${path}"`
  const route = path.split(sep).join('/')
  if (shell === 'bash') return `"$${COPY_VARIABLE}/${route.replace(/["$`\\]/g, '\\$&')}"`
  const call = code.isProgram && !/[&.]\s*["']?$/.test(before + source.slice(0, source.indexOf(code.word))) ? '& ' : ''
  return `${call}"$env:${COPY_VARIABLE}/${route.replace(/["$`]/g, '`$&')}"`
}

/** The script with those words changed, and nothing else: `pgrep -f train.py` must go on meaning what it says. */
export function redirectScript(text: string, redirects: Redirect[]): string {
  const sources = new Set(redirects.map(({ launch }) => launch.source))
  return [...sources].reduce((script, source) => {
    const here = redirects.filter(({ launch }) => launch.source === source)
    const command = new RegExp(`(?<=${COMMAND_START})${literally(source)}(?![\\w./-])`, 'gm')
    return script.replace(command, (typed: string, at: number) =>
      here.reduce((line, redirect) => {
        const word = typedForms(redirect.code.word)
        return line.replace(word, () => spelled(redirect, script.slice(Math.max(0, at - 4), at)))
      }, typed),
    )
  }, text)
}

/** The same for a check's `command`, with the copy in `copy`. */
export function redirectCommand(command: string[], redirects: Redirect[], copy: string): string[] {
  const result = [...command]
  // `cmd` does not read the quotes that a program's argument can hold.
  const inText = redirects.filter(({ launch }) => launch.nested && launch.shell !== 'cmd')
  for (const redirect of redirects) {
    const at = result.indexOf(redirect.code.word)
    if (at >= 0) result[at] = inText.includes(redirect) ? spelled(redirect, '') : join(copy, redirect.path)
  }
  return result.map((word) => redirectScript(word, inText))
}
