import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { cliMessages } from '#shared/messages/cli'
import type { Language } from '#shared/messages/define'
import { shellWord } from '#shared/shell-word'

/** Why Electron's installer failed, from what it printed. */
export function installAdvice(
  said: string,
  language: Language,
  { platform, arch }: { platform: string; arch: string } = process,
): string {
  const t = cliMessages[language]
  // The download worked. Its unzipper then blames npm for any library that it cannot load.
  if (/native binding/i.test(said)) return platform === 'win32' ? t.noVcRuntime(arch) : t.noUnzipper
  // The installer prints these two errors of `fetch` without their causes.
  if (/^TypeError: fetch failed/m.test(said)) return t.noElectron(t.downloadUnreachable)
  if (/^TypeError: terminated/m.test(said)) return t.noElectron(t.downloadBroken)
  return t.noElectron(/^.*Error.*$/m.exec(said)?.[0] ?? said.trim())
}

function isRestrictedByAppArmor(): boolean {
  try {
    return readFileSync('/proc/sys/kernel/apparmor_restrict_unprivileged_userns', 'utf8').trim() === '1'
  } catch {
    return false
  }
}

/** What to run when Chromium has aborted for want of a sandbox. Undefined for any other failure. */
export function sandboxAdvice(log: string, binary: string, language: Language, appArmor = isRestrictedByAppArmor()) {
  if (!/SUID sandbox helper|No usable sandbox|Failed to move to new namespace|FATAL.*credentials\.cc/.test(log))
    return undefined
  const helper = shellWord(join(dirname(binary), 'chrome-sandbox'))
  // A profile names one program, while the helper would be run as root from a folder that the user can write.
  const program = binary.replaceAll(/["\\*?[\]{}^]/g, String.raw`\$&`)
  const profile = `abi <abi/4.0>, profile belfry "${program}" flags=(unconfined) { userns, }`
  const commands = appArmor
    ? [
        `printf '%s\\n' ${shellWord(profile)} | sudo tee /etc/apparmor.d/belfry`,
        'sudo apparmor_parser -r /etc/apparmor.d/belfry',
      ]
    : [`sudo chown root ${helper}`, `sudo chmod 4755 ${helper}`]
  return [cliMessages[language][appArmor ? 'appArmor' : 'noSandbox'], ...commands.map((line) => `  ${line}`)].join('\n')
}
