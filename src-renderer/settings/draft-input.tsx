import { useState } from 'react'
import type { ComponentProps } from 'react'
import { TextInput } from '../ui/form'

interface DraftInputProps extends Omit<ComponentProps<typeof TextInput>, 'onChange'> {
  /** Resolves with whether it was dealt with. Text that was not stays, to be corrected. */
  onCommit(text: string): Promise<unknown>
}

/** Saves on Enter and on leaving the field. */
export function DraftInput({ value, onCommit, ...rest }: DraftInputProps) {
  const [draft, setDraft] = useState<string>()
  async function commit() {
    if (draft !== undefined && (await onCommit(draft))) setDraft((now) => (now === draft ? undefined : now))
  }
  return (
    <TextInput
      value={draft ?? value}
      onChange={setDraft}
      onBlur={commit}
      onKeyDown={(event) => {
        if (event.key !== 'Enter' || event.nativeEvent.isComposing) return
        // Otherwise it would also press a button of a dialog that the edit opens.
        event.preventDefault()
        void commit()
      }}
      {...rest}
    />
  )
}
