import type { ComputerDraft } from '#shared/api/computers'
import { entryOf, valueOf } from '../checks/form/draft'
import type { Draft as Fields } from '../checks/form/draft'
import type { FieldSpec } from '../checks/form/field-table'
import { borrowed } from '../interlocks/stop-fields'

export type Way = 'ssh' | 'local'

const ALERT_AFTER: FieldSpec = {
  key: 'alertAfterSeconds',
  type: 'number',
  label: 'lostAfter',
  span: 3,
  placeholder: '30',
}
const ENABLED: FieldSpec = { key: 'enabled', type: 'flag', label: 'computerEnabled', span: 3, on: true }

export const WAY_FIELDS: Record<Way, { main: FieldSpec[]; more: FieldSpec[] }> = {
  ssh: {
    main: borrowed('ssh', ['host', 'user', 'port', 'keyFile', 'password'], {
      host: { placeholder: 'build.local' },
      password: { label: 'stopPassword' },
    }),
    more: [
      ...borrowed('ssh', ['command', 'passphrase', 'hostKey'], {
        command: { label: 'relayCommand', placeholder: 'belfry relay' },
      }),
      ALERT_AFTER,
      ...borrowed('ssh', ['sshConfig']),
      ENABLED,
    ],
  },
  local: {
    main: borrowed('command', ['command'], { command: { placeholder: 'wsl\nbelfry\nrelay' } }),
    more: [ALERT_AFTER, ENABLED],
  },
}

export const fieldsOf = (way: Way): FieldSpec[] => [...WAY_FIELDS[way].main, ...WAY_FIELDS[way].more]

/** Each way keeps its own fields, since `command` means something else in each. */
export interface Draft {
  id: string
  way: Way
  fields: Record<Way, Fields>
  /** The saved secrets that stay unless they are typed anew. */
  hidden: string[]
}

export function draftOf(values: Record<string, unknown> = {}, hidden: string[] = []): Draft {
  const { id = '', ...row } = values
  const way = row.host === undefined && row.command !== undefined ? 'local' : 'ssh'
  const isOwn = (key: string) =>
    key === 'command' ||
    (key !== ALERT_AFTER.key && key !== ENABLED.key && fieldsOf(way).some((spec) => spec.key === key))
  const common = Object.fromEntries(Object.entries(row).filter(([key]) => !isOwn(key)))
  const fields = (own: Way, kind: Fields['kind']): Fields => ({
    kind,
    written: own === way ? row : common,
    entries: {},
  })
  return { id: String(id), way, hidden, fields: { ssh: fields('ssh', 'ssh'), local: fields('local', 'command') } }
}

/** Only what the person touched replaces what was written. */
export function rowOf({ id, way, fields, hidden }: Draft, replaces?: string): ComputerDraft {
  const own = fields[way]
  const touched = fieldsOf(way).filter(({ key }) => key in own.entries)
  const typed = Object.fromEntries(touched.map((spec) => [spec.key, valueOf(spec, entryOf(own, spec))]))
  const values: Record<string, unknown> = JSON.parse(JSON.stringify({ id: id.trim(), ...own.written, ...typed }))
  return { values, replaces, keep: way === 'ssh' ? hidden.filter((key) => values[key] === undefined) : [] }
}

/** With the command that a trial found. */
export function withCommand(draft: Draft, command: string[]): Draft {
  const { written, entries, kind } = draft.fields[draft.way]
  const { command: _typed, ...others } = entries
  return {
    ...draft,
    fields: { ...draft.fields, [draft.way]: { kind, written: { ...written, command }, entries: others } },
  }
}
