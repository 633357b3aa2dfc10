import type { ComputerTrouble, TroubleKind } from '#shared/api/computers'
import { computerMessages } from '#shared/messages/computers'
import type { Language } from '#shared/messages/define'
import { deviceMessages } from '#shared/messages/devices'
import { VERSION } from '#shared/version'
import type { FarFrame } from '#shared/wire/relay'
import type { HostKey } from '../../net/ssh'

type Messages = (typeof computerMessages)[Language]
type Words = (t: Messages, language: Language) => [text: string, fix: string]

const INSTALL = `npm install --global dsh-belfry-${VERSION}.tgz`
const SHOW_KEYS = 'for key in /etc/ssh/ssh_host_*_key.pub; do ssh-keygen -lf "$key"; done'
const RESTART = 'systemctl --user restart belfry'

export const tokenOf = ({ host, fingerprint }: HostKey): string => `${host} ${fingerprint}`

/** Why a computer cannot be reached. It outlives a change of language, so the words are chosen when it is shown. */
export class LinkFault extends Error {
  constructor(
    readonly kind: TroubleKind,
    private readonly words: Words,
    readonly more: { run?: string; command?: string[]; key?: HostKey } = {},
  ) {
    super(words(computerMessages.en, 'en')[0])
  }

  view(language: Language): ComputerTrouble {
    const [text, fix] = this.words(computerMessages[language], language)
    const { run = null, command = null, key } = this.more
    const say = deviceMessages[language]
    const question = key && {
      token: tokenOf(key),
      title: say.hostKeyTitle(key.host),
      text: say.hostKeyText(key.type),
      detail: key.fingerprint,
      action: say.hostKeyAction,
    }
    return { kind: this.kind, text, fix, run, command, question: question ?? null }
  }
}

type Say = (language: Language) => string

export const faults = {
  setUp: (say: Say) => new LinkFault('setUp', (t, language) => [say(language), t.fixes.setUp]),
  unreachable: (say: Say) =>
    new LinkFault('unreachable', (t, language) => [say(language), t.fixes.unreachable], {
      run: 'sudo systemctl enable --now ssh || sudo systemctl enable --now sshd',
    }),
  hostKey: (say: Say, key?: HostKey) =>
    new LinkFault('hostKey', (t, language) => [say(language), key ? t.fixes.newKey : t.fixes.wrongKey], {
      run: SHOW_KEYS,
      key,
    }),
  login: (say: Say) => new LinkFault('login', (t, language) => [say(language), t.fixes.login]),
  noNode: (why: 'noNode' | 'oldNode') =>
    new LinkFault('noNode', (t) => [t.troubles[why], t.fixes.node], { run: 'nvm install 22' }),
  notInstalled: () =>
    new LinkFault('notInstalled', (t) => [t.troubles.notInstalled, t.fixes.install], { run: INSTALL }),
  /** Before anything has looked for it. `said` is for a row with a command of its own. */
  notFound: (said?: string) =>
    new LinkFault('notInstalled', (t) => [said ? t.troubles.noCommand(said) : t.troubles.notFound, t.fixes.findIt]),
  notOnPath: (why: 'notOnPath' | 'scriptsOff', command: string[]) =>
    new LinkFault('notOnPath', (t) => [t.troubles[why], t.fixes.useCommand(JSON.stringify(command))], { command }),
  tooOld: () => new LinkFault('tooOld', (t) => [t.troubles.noRelay, t.fixes.install], { run: INSTALL }),
  tooNew: (version: string) => new LinkFault('tooNew', (t) => [t.troubles.tooNew(version), t.fixes.updateHere]),
  self: () => new LinkFault('self', (t) => [t.troubles.self, t.fixes.remove]),
  twice: (id: string) => new LinkFault('twice', (t) => [t.troubles.twice(id), t.fixes.remove]),
  silent: () => new LinkFault('silent', (t) => [t.troubles.silent, t.fixes.wait], { run: 'belfry doctor' }),
  noHello: (said: string) =>
    new LinkFault('silent', (t) => [t.troubles.noHello(said), t.fixes.wait], { run: 'belfry doctor' }),
  ended: (said: string) =>
    new LinkFault('ended', (t) => [t.troubles.ended(said), t.fixes.wait], { run: 'belfry doctor' }),
  garbled: () => new LinkFault('garbled', (t) => [t.troubles.garbled, t.fixes.same]),
  refused(why: Extract<FarFrame, { type: 'refused' }>['why'], home: string): LinkFault {
    if (why === 'noRight') return new LinkFault('noRight', (t) => [t.troubles.noRight(home), t.fixes.owner])
    if (why === 'notRunning')
      return new LinkFault('notRunning', (t) => [t.troubles.notRunning(home), t.fixes.start], {
        run: 'belfry service install',
      })
    return new LinkFault(why === 'frozen' ? 'notRunning' : 'tooOld', (t) => [t.troubles[why], t.fixes.restart], {
      run: RESTART,
    })
  },
}

/** 127 is a POSIX shell's code for a missing program, and 9009 that of cmd. The words are for shells that exit with 1. */
const NOT_FOUND = {
  codes: [127, 9009],
  words: /not found|not recognized|CommandNotFound|不是内部或外部命令|无法将.*识别为/i,
}

/** What it means that a command ended before Belfry spoke. */
export function faultOfExit(code: number | null, said: string, hasOwnCommand: boolean): LinkFault {
  if (/unknown command '?relay/.test(said)) return faults.tooOld()
  if (/PSSecurityException|Execution_Policies/.test(said))
    return faults.notOnPath('scriptsOff', ['belfry.cmd', 'relay'])
  if (/SyntaxError|ERR_UNKNOWN_BUILTIN_MODULE|ERR_REQUIRE_ESM/.test(said)) return faults.noNode('oldNode')
  if (!NOT_FOUND.codes.includes(code ?? 0) && !NOT_FOUND.words.test(said)) return faults.ended(said)
  return faults.notFound(hasOwnCommand || /\bnode\b/.test(said) ? said : undefined)
}
