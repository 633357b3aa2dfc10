import type { AnyAuthMethod, KeyboardInteractiveAuthMethod } from 'ssh2'
import { type Say, Trouble } from '../trouble'
import { agentKeys } from './agent-keys'
import { readPrivateKey } from './private-key'
import { nameOf, type Route } from './route'

const MAX_PROMPT_CHARS = 80
const ASKS_FOR_NEW_PASSWORD = /\b(new|current|old)\b.*password|新.*密码|当前.*密码/i
const SAYS_EXPIRED = /has expired|change your password|changing password|已过期|更改.*密码/i
const ASKS_FOR_CODE = /\b(verification|otp|one-time|token)\b|验证码/i

export class LoginRefused extends Trouble {
  /** A password was sent and not accepted, which counts towards locking the account. */
  readonly sentPassword: boolean

  constructor(say: Say, sentPassword: boolean) {
    super('login', say)
    this.sentPassword = sentPassword
  }
}

export const passwordExpired = (target: string, sentPassword = false) =>
  new LoginRefused((say) => say.passwordExpired(target), sentPassword)

export interface Login {
  /**
   * The next thing to try, given the methods that the server takes now, and whether it accepted the last one as a
   * part of the login. False when nothing is left.
   */
  next(methods: readonly string[] | null, partial: boolean | null): Promise<AnyAuthMethod | false>
  refusal(): LoginRefused
}

/**
 * Key files, then the agent, then the password, once; each only while the server takes its method, so one that wants
 * several sets their order. Nothing is opened before the host has proved itself.
 */
export function startLogin(route: Route, giveUp: (refusal: LoginRefused) => void): Login {
  const { user: username, password, agent } = route
  const target = nameOf(route)
  let problems: Trouble[] = []
  let serverTakes: readonly string[] = []
  let wasPartial = false
  const offered = { key: false, password: false }
  const accepted = { key: false, password: false }
  const takesPassword = () => serverTakes.includes('password') || serverTakes.includes('keyboard-interactive')

  async function* keyAttempts(): AsyncGenerator<AnyAuthMethod, undefined> {
    problems = []
    for (const path of route.keyFiles) {
      const key = await readPrivateKey(path, route.passphrase).catch((error: Trouble) => (problems.push(error), null))
      if (key === undefined && route.keysNamed) problems.push(new Trouble('login', (say) => say.noSuchPath(path)))
      if (!key) continue
      offered.key = true
      yield { type: 'publickey', username, key }
      // ssh2 tries an RSA key again with its next hash, and the first answer is lost.
      accepted.key ||= wasPartial || !serverTakes.includes('publickey')
      if (!serverTakes.includes('publickey')) return
    }
    if (!agent || (route.keysOnly && problems.length === 0)) return
    for (const key of await agentKeys(agent)) {
      offered.key = true
      yield { type: 'agent', username, agent: key.agent }
      if (!key.wasSigned()) continue
      accepted.key = true
      // After an agent's key ssh2 does not pass on what the server takes next.
      yield { type: 'none', username }
      if (!serverTakes.includes('publickey')) return
    }
  }

  /** Answers one question, with the password. Nobody is there to answer another. */
  function byKeyboard(password: string): KeyboardInteractiveAuthMethod {
    let answered = false
    return {
      type: 'keyboard-interactive',
      username,
      prompt(_name, instructions, _language, prompts, finish) {
        const asked = prompts.map(({ prompt }) => prompt).join(' ')
        if (ASKS_FOR_NEW_PASSWORD.test(asked) && (answered || SAYS_EXPIRED.test(`${instructions} ${asked}`))) {
          return giveUp(passwordExpired(target, answered))
        }
        if (answered || prompts.length > 1 || ASKS_FOR_CODE.test(asked)) {
          const question = asked.replace(/[\s\p{C}]+/gu, ' ').trim()
          return giveUp(new LoginRefused((say) => say.asksMore(target, question.slice(0, MAX_PROMPT_CHARS)), answered))
        }
        answered = true
        finish([password])
      },
    }
  }

  async function* attempts(): AsyncGenerator<AnyAuthMethod, undefined> {
    yield { type: 'none', username }
    if (serverTakes.includes('publickey') && !(route.passwordFirst && takesPassword())) yield* keyAttempts()
    if (password === undefined || !takesPassword()) return
    offered.password = true
    yield serverTakes.includes('password') ? { type: 'password', username, password } : byKeyboard(password)
    accepted.password = wasPartial
    if (accepted.password && serverTakes.includes('publickey')) yield* keyAttempts()
  }

  const outcome: Say = (say) => {
    const hasKey = offered.key || problems.length > 0
    const takesKey = serverTakes.includes('publickey')
    if (accepted.password) {
      if (!takesKey) return say.asksMore(target, serverTakes.join(', '))
      return hasKey ? say.keyAfterPasswordRefused(target) : say.alsoWantsKey(target)
    }
    if (offered.password) return say.passwordRefused(target)
    if (accepted.key)
      return takesPassword() ? say.alsoWantsPassword(target) : say.asksMore(target, serverTakes.join(', '))
    if (password !== undefined) return say.noPasswordLogin(target)
    if (takesPassword() && !takesKey) return say.wantsPassword(target)
    return hasKey ? say.loginRefused(target) : say.noCredentials(target)
  }

  const remaining = attempts()
  return {
    async next(methods, partial) {
      serverTakes = methods ?? serverTakes
      wasPartial = partial === true
      return (await remaining.next()).value ?? false
    },
    refusal: () =>
      new LoginRefused(
        (say, language) =>
          [outcome(say, language), ...problems.map((problem) => problem.describe(language))].join('; '),
        offered.password && !accepted.password,
      ),
  }
}
