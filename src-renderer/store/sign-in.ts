import { createStore } from 'zustand/vanilla'
import type { Pass, SignInAnswer, SignInRefusal } from '#shared/wire/dashboard'
import type { Connection } from './connection'
import { joinPassKeeper } from './pass-keeper'
import { readFragment } from './route'

interface SignInState {
  /** Set while the hub waits for the PIN. */
  sendPin?(pin: string): Promise<void>
  refused?: SignInRefusal
  /** The hub has the code, and may hold its answer back for some seconds. */
  isHeld?: boolean
}

export const signInState = createStore<SignInState>(() => ({}))

async function ask(question: object): Promise<SignInAnswer> {
  try {
    const headers = { 'content-type': 'application/json' }
    const response = await fetch('/api/sign-in', { method: 'POST', headers, body: JSON.stringify(question) })
    const { result, refused = 'used' } = (await response.json()) as { result?: SignInAnswer; refused?: SignInRefusal }
    return result ?? { refused }
  } catch {
    return { refused: 'unanswered' }
  }
}

/** A link that names no page leaves the tab `where` it was. */
function takeCode(where = ''): string | null {
  const fragment = readFragment()
  const code = fragment.get('code')
  fragment.delete('code')
  if (code !== null) history.replaceState(null, '', fragment.size ? `#${fragment}` : where || '#')
  return code
}

/** Signs in with the code in the address, or with the pass that the browser's other tabs have. */
export function startSigningIn(connection: Connection): void {
  let pass: Pass | undefined
  const isSignedOut = () => connection.state.getState().status === 'signedOut'

  function enter(next: Pass) {
    signInState.setState({}, true)
    if (next.token === pass?.token) return
    pass = next
    connection.open(next)
  }

  // A pass from another tab is news only to a tab whose own has stopped working.
  const keeper = joinPassKeeper((shared) => connection.state.getState().status === 'live' || enter(shared))

  function receive(answer: SignInAnswer) {
    if ('token' in answer) {
      keeper.tell({ keep: answer })
      return enter(answer)
    }
    if ('ticket' in answer) {
      const sendPin = async (pin: string) => receive(await ask({ ticket: answer.ticket, pin }))
      signInState.setState({ sendPin }, true)
    } else if (answer.refused === 'wrongPin') signInState.setState(answer)
    else signInState.setState(answer, true)
    // A used link must not sign out a page that is signed in.
    if (!pass || 'ticket' in answer) connection.open((pass = undefined))
  }

  async function signIn(code: string | null) {
    const kept = await keeper.kept
    if (kept && !pass && !isSignedOut()) enter(kept)
    if (code) {
      signInState.setState({ isHeld: true })
      receive(await ask({ code, token: pass?.token }))
    } else if (!pass) connection.open(undefined)
  }

  connection.state.subscribe(() => {
    if (!pass || !isSignedOut()) return
    keeper.tell({ forget: pass.token })
    pass = undefined
  })
  addEventListener('hashchange', ({ oldURL }) => {
    const code = takeCode(new URL(oldURL).hash)
    if (code) void signIn(code)
  })
  void signIn(takeCode())
}
