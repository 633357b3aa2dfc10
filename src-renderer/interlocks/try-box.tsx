import { useEffect, useRef, useState } from 'react'
import type { InterlockQuestion } from '#shared/api/interlocks'
import type { Action } from '#shared/config/rule-reading'
import { interlockMessages } from '#shared/messages/interlocks'
import { useMessages } from '../store/language'
import { useQuery } from '../store/query'
import { Notice } from '../ui/feedback'
import { Field, Select, TextArea, TextInput } from '../ui/form'
import type { Tone } from '../ui/status'

const TONES: Record<Action, Tone> = { allow: 'ok', advise: 'info', ask: 'waiting', deny: 'warning' }
const SHELLS = [
  { value: 'bash', label: 'bash' },
  { value: 'pwsh', label: 'PowerShell' },
] as const

interface TryProps extends Pick<InterlockQuestion, 'opened' | 'rule'> {
  shell: InterlockQuestion['tool']
}

/** Judges a command against the form as it is typed. */
export function TryBox({ opened, rule, shell }: TryProps) {
  const m = useMessages(interlockMessages)
  const [command, setCommand] = useState('')
  const [tool, setTool] = useState(shell)
  const [typedFolder, setFolder] = useState<string>()
  const sessions = useQuery('activity.sessions', {}, { topics: [] }).data
  const folder = typedFolder ?? sessions?.[0]?.cwd ?? ''
  const enabled = command.trim() !== ''
  const question = { opened, rule: { ...rule, stop: undefined }, command, tool, folder }
  const { data, error } = useQuery('interlocks.judge', question, { enabled, topics: ['settings'] })
  const result = useRef<HTMLOutputElement>(null)
  useEffect(() => {
    // An edit further up changes the verdict too, and must not be scrolled away from.
    const isTypingHere = result.current?.parentElement?.contains(document.activeElement)
    if (isTypingHere && (data ?? error)) result.current?.scrollIntoView({ block: 'nearest' })
  }, [data, error])
  return (
    <div className="interlock-part">
      <Field label={m.tryCommand} hint={m.tryHint}>
        <TextArea
          rows={Math.min(6, command.split('\n').length)}
          placeholder="bash sweep.sh"
          value={command}
          onChange={setCommand}
        />
      </Field>
      <output ref={result} className="interlock-result" aria-label={m.tryCommand}>
        {enabled && error && <Notice tone="info">{error}</Notice>}
        {enabled && !error && data && (
          <Notice tone={TONES[data.action ?? 'allow']} title={data.headline}>
            {data.reasons.map((reason) => (
              <p key={reason}>{reason}</p>
            ))}
          </Notice>
        )}
      </output>
      <div className="check-fields">
        <div style={{ gridColumn: 'span 2' }}>
          <Field label={m.shell}>
            <Select options={SHELLS} value={tool} onChange={setTool} />
          </Field>
        </div>
        <div style={{ gridColumn: 'span 4' }}>
          <Field label={m.folder}>
            <TextInput mono placeholder="~" value={folder} onChange={setFolder} />
          </Field>
        </div>
      </div>
    </div>
  )
}
