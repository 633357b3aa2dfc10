/** The ways in which a script asks where it is, that are answered with the workspace. */
const RELOCATED = /\b(?:__file__|__dirname|__filename|import\.meta)\b|\bsys\.argv\[0\]|\bprocess\.argv\[1\]/
/** Those that still lead to the copy. */
const NOT_RELOCATED = {
  python:
    /\bsys\.path\[0\]|\b(?:__path__|__spec__|co_filename|importlib\.resources|pkg_resources|inspect\.(?:stack|get(?:abs|source)?file|getframeinfo))\b|\bimportlib import .*\bresources\b/,
  node: /\b(?:(?:module|require\.main|mainModule)\??\.(?:filename|path)|(?:require|import\.meta)\.resolve)\b/,
}
/** With one of these, Python or Node does not read its guard. */
const SKIPS_GUARD =
  /\b(?:PYTHONPATH|NODE_OPTIONS) ?=|\bunset .*\b(?:PYTHONPATH|NODE_OPTIONS)\b|\benv +-[iu]?\s|\bsudo\b|\bpy(?:thon[\d.]*)?(?:\.exe)?(?: +-\w+){0,8} +-[a-zA-Z]*[IES]/
const STARTS_ITSELF =
  /\bsys\.executable\b.{0,80}\b(?:__file__|sys\.argv)\b|\b(?:fork|Worker|execPath)\b.{0,80}\b(?:__filename|import\.meta)\b/

export const skipsGuard = (commands: string): boolean => SKIPS_GUARD.test(commands)

export const startsItself = (text: string): boolean => STARTS_ITSELF.test(text)

/** Whether a script may take the copy, where its data are links, for its own folder. */
export function seesCopy(text: string, language: 'python' | 'node', isUnguarded: boolean): boolean {
  const lacksGuard = isUnguarded || skipsGuard(/^#!.*/.exec(text)?.[0] ?? '')
  return NOT_RELOCATED[language].test(text) || (lacksGuard && RELOCATED.test(text))
}
