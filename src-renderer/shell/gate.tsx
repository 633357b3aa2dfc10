import { useState } from 'react'
import type { ReactNode } from 'react'
import { useStore } from 'zustand'
import { shellMessages } from '#shared/messages/dashboard-shell'
import { signInMessages } from '#shared/messages/sign-in'
import { PIN_DIGITS } from '#shared/wire/dashboard'
import { useConnectionState } from '../store/hub'
import { useMessages } from '../store/language'
import { signInState } from '../store/sign-in'
import { IN_DESKTOP_WINDOW } from '../store/surface'
import { CodeBlock, Loading } from '../ui/feedback'
import { Field, TextInput } from '../ui/form'
import { Logo } from './logo'
import './gate.css'

function Screen({ title, help, children }: { title: string; help: string; children?: ReactNode }) {
  return (
    <main className="gate">
      <Logo size={40} />
      <h1>{title}</h1>
      <p>{help}</p>
      {children}
    </main>
  )
}

function PinField({ send, wrong }: { send(pin: string): Promise<void>; wrong: boolean }) {
  const m = useMessages(signInMessages)
  const [typed, setTyped] = useState('')

  function type(text: string) {
    // NFKC turns the full-width digits of a Chinese keyboard into ASCII.
    const digits = text.normalize('NFKC').replace(/\D/g, '').slice(0, PIN_DIGITS)
    if (typed.length === PIN_DIGITS) return
    setTyped(digits)
    if (digits.length === PIN_DIGITS) void send(digits).then(() => setTyped(''))
  }

  return (
    <div className="gate-pin">
      <Field label={m.pin} error={wrong && !typed ? m.wrongPin : undefined}>
        <TextInput
          ref={(input) => input?.focus()}
          inputMode="numeric"
          autoComplete="off"
          value={typed}
          onChange={type}
        />
      </Field>
    </div>
  )
}

/** Stands in for the dashboard before its first answer, and when only signing in again can help. */
export function Gate() {
  const m = useMessages(signInMessages)
  const shell = useMessages(shellMessages)
  const { status } = useConnectionState()
  const { sendPin, refused, isHeld } = useStore(signInState)
  if (isHeld && !IN_DESKTOP_WINDOW) {
    return (
      <main className="gate">
        <Logo size={40} />
        <output>{m.held}</output>
      </main>
    )
  }
  if (status === 'connecting' || status === 'live') return <Loading />
  if (status === 'lost') return <Screen title={shell.lost} help={shell.neverHeard} />
  if (sendPin) {
    return (
      <Screen title={m.pinTitle} help={m.pinHelp}>
        <PinField send={sendPin} wrong={refused === 'wrongPin'} />
      </Screen>
    )
  }
  const signedOut = refused && refused !== 'wrongPin' ? m.refused[refused] : m.signedOut
  return (
    <Screen {...(status === 'otherVersion' ? { title: shell.otherVersion, help: shell.otherVersionHelp } : signedOut)}>
      <p>{m.runThis}</p>
      <CodeBlock>belfry open</CodeBlock>
    </Screen>
  )
}
