import type { StopAction } from '#shared/config/stop-action'
import { KIND_FIELDS } from '../checks/form/field-table'
import type { FieldSpec } from '../checks/form/field-table'

export type StopKind = StopAction['kind']

type Key<Kind extends StopKind> = keyof Extract<StopAction, { kind: Kind }> & string

/** The fields of that kind of check, some of them in other words. */
export function borrowed<Kind extends StopKind>(
  kind: Kind,
  keys: Key<Kind>[],
  changes: Record<string, Partial<FieldSpec>> = {},
) {
  const all: FieldSpec[] = [...KIND_FIELDS[kind].main, ...KIND_FIELDS[kind].more]
  return keys
    .flatMap((key) => all.filter((spec) => spec.key === key))
    .map((spec) => ({ ...spec, ...changes[spec.key] }))
}

const password = { label: 'stopPassword', span: 3 } as const
const PAYLOAD: FieldSpec = { key: 'payload', type: 'long', label: 'payload', span: 6, placeholder: 'stop' }
const DEADLINE: FieldSpec = { key: 'timeoutMs', type: 'number', label: 'stopTimeoutMs', span: 3 }

export const STOP_FIELDS: Record<StopKind, { main: FieldSpec[]; more: FieldSpec[] }> = {
  ssh: {
    main: borrowed('ssh', ['host', 'command'], {
      host: { placeholder: 'pi@robot.local' },
      command: { label: 'stopCommand', span: 3, placeholder: 'armctl stop' },
    }),
    more: [
      ...borrowed('ssh', ['user', 'port', 'keyFile', 'password', 'passphrase', 'hostKey'], { password }),
      DEADLINE,
      ...borrowed('ssh', ['sshConfig']),
    ],
  },
  http: {
    main: borrowed('http', ['method', 'url', 'body'], {
      url: { span: 4, placeholder: 'http://robot.local:8080/stop' },
    }),
    more: [
      ...borrowed('http', ['headers', 'followRedirects', 'insecure', 'proxy', 'caFile']),
      { ...DEADLINE, span: 2 },
    ],
  },
  mqtt: {
    main: [...borrowed('mqtt', ['url', 'topic'], { topic: { placeholder: 'robot/command' } }), PAYLOAD],
    more: [
      ...borrowed('mqtt', ['username', 'password', 'caFile', 'certFile', 'keyFile'], {
        username: { span: 3 },
        password,
      }),
      DEADLINE,
      ...borrowed('mqtt', ['insecure']),
    ],
  },
  command: {
    main: borrowed('command', ['command'], { command: { placeholder: 'armctl\nstop' } }),
    more: [...borrowed('command', ['cwd', 'env']), DEADLINE],
  },
}
