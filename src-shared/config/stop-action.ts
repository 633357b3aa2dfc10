import * as z from 'zod/mini'
import {
  commandFields,
  described,
  formatted,
  httpFields,
  mqttFields,
  sshCommand,
  sshFields,
} from '../checks/connections'
import { flag } from './fields'

const action = <Kind extends string, Shape extends z.core.$ZodLooseShape>(kind: Kind, shape: Shape) =>
  z.strictObject({
    kind: z.literal(kind),
    ...shape,
    timeoutMs: described('How long one attempt may take.', z.optional(z.number().check(z.gte(500), z.lte(60_000)))),
  })

/**
 * How the app stops an interlock's device. Built when the first is read.
 * It keeps its `${env:NAME}` references, which the app fills in as it runs it: they may be set for the app alone.
 */
export const stopActionSchema = z.lazy(() =>
  z.discriminatedUnion('kind', [
    action('command', commandFields()),
    action('ssh', {
      ...sshFields(),
      command: described("A line for the host's shell, or a program and its arguments.", sshCommand()),
    }),
    // A redirect to a login page would answer 200.
    action('http', { ...httpFields(), followRedirects: flag(false) }),
    action('mqtt', {
      ...mqttFields(),
      topic: formatted((topic) => !/[+#]/.test(topic), 'needsOneTopic'),
      payload: described('The message that is published.', z.string().check(z.maxLength(8192))),
    }),
  ]),
)

export type StopAction = z.output<typeof stopActionSchema>
