import type { DefinitionOf } from '#shared/checks/definition'
import type { CheckKind } from '#shared/checks/status'
import type { checksFormMessages } from '#shared/messages/checks-form'

type LabelName = keyof (typeof checksFormMessages)['en']['fields']

export interface FieldSpec<Key extends string = string> {
  /** A dot leads into a section, as in `alert.severity`. */
  key: Key
  type: 'text' | 'secret' | 'number' | 'long' | 'shell' | 'lines' | 'argv' | 'flag' | 'pairs' | 'metrics' | 'severity'
  label: LabelName
  /** Out of six columns. */
  span: number
  placeholder?: string
  /** A flag that is on when it is left out. */
  on?: boolean
}

const field = <Key extends LabelName>(
  key: Key,
  type: FieldSpec['type'],
  span: number,
  more?: Partial<Omit<FieldSpec, 'key'>>,
): FieldSpec<Key> => ({
  key,
  type,
  label: key,
  span,
  ...more,
})
const text = <Key extends LabelName>(key: Key, span: number, placeholder?: string) =>
  field(key, 'text', span, { placeholder })
const number = <Key extends LabelName>(key: Key, span: number, placeholder?: string) =>
  field(key, 'number', span, { placeholder })
const flag = <Key extends LabelName>(key: Key, on = false) => field(key, 'flag', 3, { on })

const PICKS = field('fields', 'pairs', 6)
const OUTPUT = [flag('json'), flag('yaml'), PICKS]
const ENCODING = text('encoding', 3, 'utf-8')
const DISKS = field('diskPaths', 'lines', 3)

type KindFields<Kind extends CheckKind> = FieldSpec<keyof DefinitionOf<Kind> & string>[]

/** `main` is always in view, and `more` on request. */
export const KIND_FIELDS: { [Kind in CheckKind]: { main: KindFields<Kind>; more: KindFields<Kind> } } = {
  http: {
    main: [text('url', 6, 'http://robot.local:8080/status'), PICKS],
    more: [
      text('method', 2, 'GET'),
      text('proxy', 2),
      text('caFile', 2),
      field('headers', 'pairs', 6),
      field('body', 'long', 6),
      flag('json'),
      flag('yaml'),
      flag('followRedirects', true),
      flag('insecure'),
      ENCODING,
    ],
  },
  tcp: { main: [text('host', 4, 'robot.local'), number('port', 2, '9090')], more: [] },
  ssh: {
    main: [
      field('host', 'text', 3, { label: 'sshHost', placeholder: 'robot.local' }),
      text('user', 2),
      number('port', 1, '22'),
      text('keyFile', 3, '~/.ssh/id_ed25519'),
      field('password', 'secret', 3),
      field('command', 'shell', 6, { label: 'sshCommand' }),
      ...OUTPUT,
    ],
    more: [field('passphrase', 'secret', 3), text('hostKey', 3, 'SHA256:…'), DISKS, ENCODING, flag('sshConfig', true)],
  },
  mqtt: {
    main: [
      text('url', 3, 'mqtt://broker.local:1883'),
      text('topic', 3, 'robot/state'),
      text('username', 2),
      field('password', 'secret', 2),
      number('maxAgeSeconds', 2),
      PICKS,
    ],
    more: [
      text('caFile', 2),
      text('certFile', 2),
      text('keyFile', 2),
      flag('json'),
      flag('yaml'),
      ENCODING,
      flag('insecure'),
    ],
  },
  command: {
    main: [field('command', 'argv', 6, { placeholder: 'systemctl\nis-active\nnginx' }), ...OUTPUT],
    more: [text('cwd', 6), field('env', 'pairs', 6), ENCODING],
  },
  file: {
    main: [text('path', 6, '~/robot/heartbeat.json'), number('maxAgeSeconds', 3), number('minSize', 3), ...OUTPUT],
    more: [ENCODING, flag('exists', true)],
  },
  hardware: { main: [field('metrics', 'metrics', 6)], more: [DISKS, text('networkInterface', 3)] },
}

export const NAME_FIELDS = [text('id', 4), number('intervalSeconds', 2)]

export const COMMON_FIELDS = [
  text('description', 6),
  number('timeoutMs', 3),
  field('dependsOn', 'lines', 3),
  flag('alert.enabled', true),
  flag('alert.onlyWhileAgentRuns'),
  field('alert.severity', 'severity', 3),
  number('alert.raiseAfter', 3, '3'),
  number('alert.afterSeconds', 3, '0'),
  number('alert.clearAfter', 3, '2'),
]
