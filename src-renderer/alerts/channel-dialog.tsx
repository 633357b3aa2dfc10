import { Dices, Send, X } from 'lucide-react'
import { useState } from 'react'
import type { ChannelView } from '#shared/api/alerts'
import type { ChannelKind } from '#shared/config/channels'
import { isSameJson, withChanges } from '#shared/input/edit/merge'
import type { Side } from '#shared/input/edit/merge'
import { channelsPageMessages } from '#shared/messages/channels-page'
import { SEVERITIES } from '#shared/severity'
import { useTask } from '../store/action'
import { useCall } from '../store/hub'
import { useMessages } from '../store/language'
import { Button, IconButton } from '../ui/button'
import { useConflicts } from '../ui/conflict-dialog'
import { Dialog, SaveButtons } from '../ui/dialog'
import { Notice } from '../ui/feedback'
import { Checkbox, Field, SecretInput, Select, TextArea, TextInput } from '../ui/form'
import { Grid } from '../ui/layout'
import {
  afterPairing,
  fieldsOf,
  hasBadHeader,
  NETWORK_FIELDS,
  pairingWaysOf,
  proposeName,
  randomTopic,
  textsOf,
  valuesOf,
} from './channel-form'
import type { FieldName, NamedField, Texts } from './channel-form'
import { ChannelPairing } from './channel-pairing'

interface Props {
  /** The channel as it was when the form opened, which is what its changes are counted from. */
  saved?: ChannelView
  channels: ChannelView[]
  onClose(): void
}

export function ChannelDialog({ saved, channels, onClose }: Props) {
  const m = useMessages(channelsPageMessages)
  const call = useCall()
  const [kind, setKind] = useState<ChannelKind>(saved?.kind ?? 'ntfy')
  const [texts, setTexts] = useState(() => textsOf(saved?.values))
  const [shelved, setShelved] = useState<Partial<Record<ChannelKind, Texts>>>({})
  const [keep, setKeep] = useState(saved?.hidden ?? [])
  const [mistakes, setMistakes] = useState<Record<string, string | undefined>>({})
  const [tested, setTested] = useState<{ error: string | null }>()

  const conflicts = useConflicts()
  const otherNames = channels.map(({ id }) => id).filter((id) => id !== saved?.id)
  const proposedName = proposeName(kind, otherNames)
  const values = valuesOf(kind, texts, proposedName)
  const untouched = valuesOf(kind, textsOf(saved?.values), proposedName)
  const isChanged = !isSameJson(values, untouched) || keep.length !== (saved?.hidden.length ?? 0)
  const opened = saved && { values: saved.values, hidden: saved.hidden }
  const edited = opened ? withChanges(opened.values, untouched, values) : values
  const draft = { values: edited, replaces: saved?.id, keep, opened }

  async function submit(method: 'alerts.saveChannel' | 'alerts.testDraft', winner?: Side) {
    setTested(undefined)
    if (hasBadHeader(texts.headers)) return setMistakes({ headers: m.badHeader })
    const result = await call(method, { ...draft, winner })
    setMistakes(result.mistakes)
    if (Object.keys(result.mistakes).length) return
    if ('error' in result) setTested(result)
    else if (!conflicts.asks(result)) onClose()
  }
  const save = useTask((winner?: Side) => submit('alerts.saveChannel', winner), { inline: true })
  const test = useTask(() => submit('alerts.testDraft'), { inline: true })

  const bind = (name: FieldName) => ({
    value: texts[name] ?? '',
    onChange(text: string) {
      setTexts({ ...texts, [name]: text })
      setMistakes({ ...mistakes, [name]: undefined })
      setTested(undefined)
    },
  })

  function chooseKind(chosen: ChannelKind) {
    setKind(chosen)
    setShelved({ ...shelved, [kind]: texts })
    setTexts({
      ...shelved[chosen],
      id: texts.id,
      minSeverity: texts.minSeverity,
      includeReplies: texts.includeReplies,
      proxy: texts.proxy,
      caFile: texts.caFile,
    })
    setMistakes({})
    setTested(undefined)
  }

  function fieldFor([name, { input, required, example, choices }]: NamedField) {
    const label = m.fields[name]
    const isKept = keep.includes(name)
    const placeholder = isKept ? m.kept : example
    const hint = input === 'headers' ? m.headersHint : input === 'list' ? m.listHint : m.hints[name]
    const options = ['', ...(choices ?? [])].map((value) => ({ value, label: value.toUpperCase() || m.automatic }))
    const forget = () => setKeep(keep.filter((kept) => kept !== name))
    return (
      <Field key={name} label={required || choices ? label : m.optional(label)} hint={hint} error={mistakes[name]}>
        {input === 'choice' ? (
          <Select options={options} {...bind(name)} />
        ) : input === 'headers' ? (
          <TextArea rows={2} placeholder={placeholder} {...bind(name)} />
        ) : name === 'password' || name === 'appSecret' ? (
          <SecretInput placeholder={placeholder} {...bind(name)} />
        ) : (
          <TextInput placeholder={placeholder} {...bind(name)} />
        )}
        {name === 'replyTopic' && (
          <IconButton small icon={Dices} label={m.makeUp(label)} onClick={() => bind(name).onChange(randomTopic())} />
        )}
        {isKept && !required && <IconButton small icon={X} label={m.forget(label)} onClick={forget} />}
      </Field>
    )
  }

  function ownFields() {
    const [fields, ways] = [fieldsOf(kind), pairingWaysOf(kind)]
    if (kind === 'email') return <Grid min={200}>{fields.map(fieldFor)}</Grid>
    if (ways.length === 0) return fields.map(fieldFor)
    const firstFilled = fields.findIndex(([, { filledBy }]) => filledBy)
    return (
      <>
        {fields.slice(0, firstFilled).map(fieldFor)}
        <ChannelPairing
          key={kind}
          ways={ways}
          isPaired={Boolean(texts.userId)}
          draft={draft}
          onMistakes={setMistakes}
          onPaired={(filled) => setTexts((latest) => afterPairing(kind, latest, filled))}
        />
        <Grid min={200}>{fields.slice(firstFilled).map(fieldFor)}</Grid>
      </>
    )
  }

  const kinds = (Object.keys(m.kinds) as ChannelKind[]).map((value) => ({ value, label: m.kinds[value][0] ?? value }))
  const levels = SEVERITIES.map((value): { value: string; label: string } => ({ value, label: m.levels[value] }))
  const usesNetwork = NETWORK_FIELDS.some(([name]) => saved?.values[name] || saved?.hidden.includes(name))
  const shownNames = ['id', ...[...fieldsOf(kind), ...NETWORK_FIELDS].map(([name]) => name)]
  const elsewhere = Object.entries(mistakes).find(([name, mistake]) => mistake && !shownNames.includes(name))
  const failure = save.error ?? test.error ?? elsewhere?.join(': ')
  const footer = (
    <>
      <Button icon={Send} pending={test.pending} onClick={() => test.run()}>
        {m.test}
      </Button>
      <span className="grow" />
      <SaveButtons pending={save.pending} onCancel={onClose} />
    </>
  )

  return (
    <Dialog
      title={saved ? m.editTitle(saved.id) : m.add}
      onClose={onClose}
      onSubmit={save.run}
      isChanged={isChanged}
      above={conflicts.dialog(save.run)}
      footer={footer}
    >
      <Grid min={140}>
        <Field label={m.fields.kind}>
          <Select value={kind} options={kinds} onChange={chooseKind} disabled={!!saved} />
        </Field>
        <Field label={m.fields.id} error={mistakes.id}>
          <TextInput placeholder={proposedName} maxLength={100} {...bind('id')} />
        </Field>
        <Field label={m.fields.minSeverity}>
          <Select options={levels} {...bind('minSeverity')} value={texts.minSeverity ?? 'info'} />
        </Field>
      </Grid>
      <p className="muted">{m.kinds[kind][1]}</p>
      {ownFields()}
      <Checkbox
        value={texts.includeReplies === 'true'}
        onChange={(isOn) => setTexts({ ...texts, includeReplies: String(isOn) })}
      >
        {m.includeReplies}
      </Checkbox>
      <p className="muted small">{m.secretHint}</p>
      <details className="channel-network" open={usesNetwork || !!mistakes.proxy || undefined}>
        <summary>{m.network}</summary>
        <Grid min={200}>{NETWORK_FIELDS.map(fieldFor)}</Grid>
      </details>
      {failure && <Notice tone="critical">{failure}</Notice>}
      {tested?.error && (
        <Notice tone="critical" title={m.testFailed}>
          {tested.error}
        </Notice>
      )}
      {tested?.error === null && (
        <output>
          <Notice tone="ok">{m.tested}</Notice>
        </output>
      )}
    </Dialog>
  )
}
