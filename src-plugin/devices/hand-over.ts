import type { HostCall } from '../host'
import { commandOf } from './call-shell'

const ELSEWHERE = 'ssh plink mosh adb wsl docker docker-compose podman kubectl lxc invoke-command enter-pssession'
const SERVERS =
  'tmux screen zellij pm2 supervisorctl systemctl systemd-run launchctl schtasks crontab \\w+-scheduledtask'
const DETACHING = 'setsid gtimeout daemon\\w* start_new_session detached\\w* invoke-cimmethod wmic'
const NAMES = [ELSEWHERE, SERVERS, DETACHING].join(' ').replaceAll(' ', '|')
const HANDS_OVER = RegExp(
  String.raw`(?<![\w.-])(?:${NAMES})(?![\w-])|\| *(?:at|batch)\b|\bstart +(?:/\w|")|\bset -m\b`,
  'i',
)

/**
 * Whether a call or one of its scripts may start something that does not descend from its shell. A name in a comment counts
 * too, since that only makes Belfry claim less.
 */
export const mayHandOver = (call: HostCall, scripts: string[]): boolean =>
  [commandOf(call) ?? '', ...scripts].some((text) => HANDS_OVER.test(text))
