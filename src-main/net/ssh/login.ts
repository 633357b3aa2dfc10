import type { AnyAuthMethod } from 'ssh2'
import { type Say, Trouble } from '../trouble'
import { readPrivateKey } from './private-key'
import { nameOf, type Route } from './route'

export class LoginRefused extends Trouble {
  readonly sentPassword: boolean

  constructor(say: Say, sentPassword: boolean) {
    super('login', say)
    this.sentPassword = sentPassword
  }
}

export interface Login {
  /** The next thing to try, given the methods that the server takes. False when nothing is left. */
  next(methods: readonly string[] | null): Promise<AnyAuthMethod | false>
  refusal(): LoginRefused
}

/** Key files, then the agent, then the password, once. Nothing is opened before the host has proved itself. */
export function startLogin(route: Route): Login {
  const { user: username, password, agent } = route
  const problems: Trouble[] = []
  let serverTakes: readonly string[] = []
  let offeredKey = false
  let sentPassword = false

  async function* attempts(): AsyncGenerator<AnyAuthMethod, undefined> {
    yield { type: 'none', username }
    for (const path of route.keyFiles) {
      try {
        const key = await readPrivateKey(path, route.passphrase)
        if (!key && route.keysNamed) problems.push(new Trouble('login', (say) => say.noSuchPath(path)))
        if (!key) continue
        offeredKey = true
        yield { type: 'publickey', username, key }
      } catch (error) {
        problems.push(error as Trouble)
      }
    }
    if (agent && (!route.keysOnly || problems.length > 0)) {
      offeredKey = true
      yield { type: 'agent', username, agent }
    }
    if (password === undefined) return
    sentPassword = serverTakes.includes('password') || serverTakes.includes('keyboard-interactive')
    if (serverTakes.includes('password')) yield { type: 'password', username, password }
    else if (sentPassword) {
      const answers = [password]
      yield {
        type: 'keyboard-interactive',
        username,
        prompt: (_name, _instructions, _language, prompts, finish) => finish(prompts.map(() => answers.pop() ?? '')),
      }
    }
  }

  const remaining = attempts()
  return {
    async next(methods) {
      serverTakes = methods ?? serverTakes
      return (await remaining.next()).value ?? false
    },
    refusal() {
      const passwordOutcome = sentPassword ? 'passwordRefused' : 'noPasswordLogin'
      const keyOutcome = offeredKey || problems.length > 0 ? 'loginRefused' : 'noCredentials'
      const outcome = password === undefined ? keyOutcome : passwordOutcome
      return new LoginRefused(
        (say, language) =>
          [say[outcome](nameOf(route)), ...problems.map((problem) => problem.describe(language))].join('; '),
        sentPassword,
      )
    },
  }
}
