export const UNIT_MARK = '# Written by "belfry service install". Make changes with "systemctl --user edit belfry".'

/** systemd reads escapes inside quotes, and specifiers everywhere. */
const quoted = (text: string) => `"${text.replace(/["\\]/g, '\\$&').replaceAll('%', '%%')}"`
/** In a command it fills in variables too. */
const word = (text: string) => quoted(text).replaceAll('$', '$$$$')

/** A user service that runs these words, the first of which is an absolute path. */
export function serviceUnit(command: string[], env: Record<string, string>): string {
  // systemd refuses these in the name of a program, however they are quoted.
  const lead = /["'\\$]/.test(command[0] ?? '') ? ['/bin/sh', '-c', 'exec "$0" "$@"'] : []
  return [
    UNIT_MARK,
    '[Unit]',
    'Description=Belfry',
    'StartLimitIntervalSec=0',
    '',
    '[Service]',
    `ExecStart=${[...lead, ...command].map(word).join(' ')}`,
    ...Object.entries(env).map(([name, value]) => `Environment=${quoted(`${name}=${value}`)}`),
    'EnvironmentFile=-%h/.config/belfry.env',
    'Restart=on-failure',
    'RestartSec=5',
    // Belfry ends its own commands. A device's stop must not be cut short, nor the whole service go with one check.
    'KillMode=mixed',
    'OOMPolicy=continue',
    '',
    '[Install]',
    'WantedBy=default.target',
    '',
  ].join('\n')
}
