import type { HostCall } from '../host'
import { commandOf } from './call-shell'

const ELSEWHERE = 'ssh plink mosh adb wsl docker docker-compose podman kubectl lxc invoke-command enter-pssession'
const SERVERS =
  'tmux screen zellij pm2 supervisorctl systemctl systemd-run launchctl schtasks crontab \\w+-scheduledtask'
const DETACHING = 'setsid gtimeout daemon\\w* start_new_session detached\\w* invoke-cimmethod wmic'
const BACKGROUND = 'nohup disown [Ss]tart-[Pp]rocess [Ss]tart-[Jj]ob'

const anyOf = (names: string) => String.raw`(?<![\w.-])(?:${names.replaceAll(' ', '|')})(?![\w-])`

const GOES_ELSEWHERE = RegExp(anyOf(ELSEWHERE), 'i')
const DETACHES = RegExp(
  String.raw`${anyOf(`${SERVERS} ${DETACHING}`)}|\| *(?:at|batch)\b|\bstart +(?:/\w|")|\bset -m\b`,
  'i',
)
/** Belfry can end these on this computer, but not elsewhere. */
const BACKGROUNDS = RegExp(
  String.raw`${anyOf(BACKGROUND)}|(?<![&<>|])&(?![&>])|\bssh(?: -\w+){0,5} -[nt]*f|\b(?:run|exec|up)\b.{0,200} -(?:[it]*d|-detach)`,
)

const isIn = (pattern: RegExp, call: HostCall, scripts: string[]) =>
  [commandOf(call) ?? '', ...scripts].some((text) => pattern.test(text))

/**
 * Whether a call or one of its scripts may start something that does not descend from its shell. A name in a comment counts
 * too, since that only makes Belfry claim less.
 */
export const mayHandOver = (call: HostCall, scripts: string[]): boolean =>
  isIn(GOES_ELSEWHERE, call, scripts) || isIn(DETACHES, call, scripts)

/** Whether it looks meant to leave something running when it returns. */
export const mayLinger = (call: HostCall, scripts: string[]): boolean =>
  isIn(DETACHES, call, scripts) || isIn(BACKGROUNDS, call, scripts)
