import type { PluginSettings } from '#shared/config/plugin'
import { actionOf, BUILT_IN_RULE, idOf, listOf, patternsOf } from '#shared/config/rule-reading'
import type { Action } from '#shared/config/rule-reading'
import { controlPageMessages } from '#shared/messages/control-page'
import { kitMessages } from '#shared/messages/dashboard-kit'
import { useMessages } from '../store/language'
import { useQuery } from '../store/query'
import { hrefOf } from '../store/route'
import { Card } from '../ui/layout'
import { Badge, CHECK_TONES, StatusMark } from '../ui/status'
import type { Tone } from '../ui/status'

const ACTION_TONES: Record<Action, Tone> = { allow: 'ok', advise: 'info', ask: 'waiting', deny: 'critical' }

/** The checks that an interlock needs, as they are now. */
function Conditions({ ids }: { ids: string[] }) {
  const m = useMessages(controlPageMessages)
  const { checkState } = useMessages(kitMessages)
  const checks = useQuery('checks.list', {}, { throttleMs: 500 }).data
  return (
    <span className="row-wrap small">
      <span className="muted">{m.needs}</span>
      {ids.map((id) => {
        const named = checks?.filter((check) => check.id === id)
        const check = named?.find(({ workspace }) => workspace === undefined) ?? named?.[0]
        return (
          <span key={id} className="status">
            <StatusMark tone={CHECK_TONES[check?.state ?? 'unknown']} label={check && checkState[check.state]} />
            {check ? <a href={hrefOf('checks', { check: check.key })}>{id}</a> : id}
            {named?.length === 0 && <Badge tone="warning">{m.noSuchCheck}</Badge>}
          </span>
        )
      })}
    </span>
  )
}

export function Rules({ settings: { feedforward, control } }: { settings: PluginSettings }) {
  const m = useMessages(controlPageMessages)
  const badge = (action: Action) => <Badge tone={ACTION_TONES[action]}>{m.action[action]}</Badge>
  return (
    <Card title={m.rules} note={m.rulesNote} flush>
      <ul className="list">
        {feedforward.map((rule, index) => (
          <li key={index} className="rule">
            {badge(actionOf(rule))}
            <b className="wrap">{idOf(rule, index)}</b>
            <span className="row-wrap">
              <code className="wrap grow">
                <span className="muted">{listOf(rule.tools).join(', ')}</span>{' '}
                {[...listOf(rule.programs), ...patternsOf(rule)].join(', ') || m.everyCall}
              </code>
              {rule.unless && <Conditions ids={listOf(rule.unless)} />}
            </span>
          </li>
        ))}
        {control.enabled && control.builtInRule && (
          <li className="rule">
            {badge('ask')}
            <b className="wrap">{BUILT_IN_RULE}</b>
            <span className="row-wrap">
              <span className="grow">{m.builtInHint}</span>
              <Badge>{m.builtIn}</Badge>
            </span>
          </li>
        )}
        {feedforward.length === 0 && (
          <li>
            <a href={hrefOf('checks')}>{m.addInterlock}</a>
          </li>
        )}
      </ul>
    </Card>
  )
}
