import { dirname } from 'node:path'

export interface Relocated {
  text: string
  /** The variables that it now reads, so that it need not spell a path in its own encoding. */
  env: Record<string, string>
}

export interface Script {
  shell: 'bash' | 'pwsh'
  /** Where it was trusted. */
  original: string
  /** In a script that is sourced, `$0` is another one. */
  isSourced?: boolean
  /** Tells its variables from those of the check's other scripts. */
  index: number
}

const SCRIPT_ROOT = /\$(?:PSScriptRoot\b|\{PSScriptRoot\})/gi
/** A text for another shell, which has a `$0` of its own. */
const HANDED_ON = /(sh(?: +-\w+){1,8} +'[^']*')/
const SIGNATURE = '# SIG # Begin signature block'

/**
 * A shell script that finds its own folder where it was trusted. In the copy its data are links, which `find`, `stat`,
 * `grep -r` and `Get-Item` do not follow.
 */
export function relocateScript(text: string, { shell, original, isSourced, index }: Script): Relocated {
  const [file, folder] = [`BELFRY_SCRIPT_${index}`, `BELFRY_FOLDER_${index}`]
  const own = String.raw`(?:BASH_SOURCE(?:\[0\])?(?::-\$\{?0\}?)?${isSourced ? '' : '|0'})`
  const given = String.raw`(\b(?:dirname|realpath|readlink)(?: +-[-a-z]*)* +)("?)\$(?:${own}|\{${own}\})\2(?![\w/])`
  const inOwnPart = (part: string) =>
    part
      .replace(RegExp(given, 'g'), (_typed, program: string) => `${program}"$${file}"`)
      .replace(RegExp(String.raw`\$\{${own}%/\*\}`, 'g'), () => `\${${folder}}`)
  const inBash = () =>
    text
      .split(HANDED_ON)
      .map((part, at) => (at % 2 ? part : inOwnPart(part)))
      .join('')
  // An edit would void the signature.
  const inPwsh = () => (text.includes(SIGNATURE) ? text : text.replace(SCRIPT_ROOT, () => `\${env:${folder}}`))
  const relocated = shell === 'bash' ? inBash() : inPwsh()
  return { text: relocated, env: relocated === text ? {} : { [file]: original, [folder]: dirname(original) } }
}
