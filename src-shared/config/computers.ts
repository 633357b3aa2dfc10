import * as z from 'zod/mini'
import { described, sshCommand, sshFields } from '../checks/connections'
import { computerMistakes } from '../messages/computer-mistakes'
import { flag, numberBetween } from './fields'

export const MAX_COMPUTERS = 16

/** It follows an id after an `@`, and stands in a command line. */
const NAME = /^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,39}$/u

const mistake = (key: keyof typeof computerMistakes.en) => ({
  params: { en: computerMistakes.en[key], 'zh-CN': computerMistakes['zh-CN'][key] },
})

/** Built when the first is read. It keeps its `${env:NAME}` references, which are filled in as it connects. */
export const computerSchema = z.lazy(() => {
  const { host, ...login } = sshFields()
  const isName = z.refine<string>((id) => NAME.test(id), mistake('name'))
  return z
    .strictObject({
      id: described('The name on its rows.', z.string().check(z.trim(), isName)),
      enabled: flag(true),
      host: z.optional(host),
      ...login,
      command: described(
        'What runs "belfry relay": on the host or, with no host, a program and its arguments on this computer.',
        z.optional(sshCommand()),
      ),
      alertAfterSeconds: described('How long it may be lost before an alert.', numberBetween(0, 86_400, 30)),
    })
    .check(
      z.refine((row) => row.host !== undefined || row.command !== undefined, { ...mistake('way'), path: ['host'] }),
      z.refine((row) => row.host !== undefined || typeof row.command !== 'string', {
        ...mistake('words'),
        path: ['command'],
      }),
    )
})

export type ComputerConfig = z.output<typeof computerSchema>

const hasDistinctIds = z.superRefine<ComputerConfig[]>((rows, context) => {
  for (const [index, { id }] of rows.entries()) {
    if (rows.findIndex((other) => other.id === id) < index)
      context.issues.push({ code: 'custom', input: id, path: [index, 'id'], ...mistake('taken') })
  }
})

export const computersSchema = z._default(z.array(computerSchema).check(z.maxLength(MAX_COMPUTERS), hasDistinctIds), [])
