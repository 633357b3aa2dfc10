const NOT_RUN = /^(?:rem\b|:|echo[.:(]|(?:echo|title|goto|pause|setlocal|endlocal)\b)/i
const VALUE = String.raw`(?:"[^"]*"|[^\s=]+)`
/** What may stand before a command on its line. */
const HEAD = RegExp(
  String.raw`^(?:[\s@()]+|else\b|call\s|for\s.{0,500}?\)\s*do\b|if\s+(?:\/i\s+)?(?:not\s+)?(?:(?:exist|errorlevel|defined)\s+${VALUE}|${VALUE}\s*(?:==|equ|neq|lss|leq|gtr|geq)\s*${VALUE}))+`,
  'i',
)
const COMMAND = /(?:"[^"]*"?|\^.|[<>]&|[^"&|])+/g

function toStatement(typed: string): string {
  const command = typed
    .replace(HEAD, '')
    .replace(/[\s)]{1,80}(?:else[\s(]{0,80})?$/i, '')
    .replaceAll(/%~dp0/gi, '.\\')
    .replaceAll(/%%~?\w+|%~?[a-z]{0,4}[\d*]|[%!](\w+)[%!]/gi, (_, name?: string) => `\${${name ?? 'args'}}`)
    .replaceAll(/['#`;]/g, '_')
  if (command === '' || NOT_RUN.test(command)) return ''
  const [, name, value = ''] = /^set\s+"?(\w+)=(.*)/i.exec(command) ?? []
  if (name) return `$${name} = "${value.replaceAll('"', '')}"`
  return `& ${command.replace(/\)\s*else\s*\(?/i, '; ')}`
}

/** A batch file's commands as PowerShell would write them, which is a language that the shell reader knows. */
export const batchToPwsh = (text: string): string =>
  text
    .replaceAll(/\^\n/g, '')
    .split('\n')
    .filter((line) => !/^[\s@]*(?:rem\b|::)/i.test(line))
    .flatMap((line) => (line.match(COMMAND) ?? []).map(toStatement))
    .join('\n')
