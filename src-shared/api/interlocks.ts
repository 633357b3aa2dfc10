import * as z from 'zod/mini'
import type { Judgement } from '../rules/try-command'
import type { SaveResult } from './checks'
import { winner } from './conflicts'
import { method } from './method'

/** A rule as it is written in `config.json`, with the secrets of its stop action masked. */
export type WrittenRule = Record<string, unknown>

export interface InterlockView {
  id: string
  written: WrittenRule
  /** False for one that stays in force although the file does not list it, as while the file has a mistake. */
  isInFile: boolean
  mistakes: string[]
}

const rule = z.record(z.string(), z.unknown())
/** An interlock as it was when its form was opened. */
const opened = z.object({ id: z.string(), written: rule })
const draft = z.object({ opened: z.optional(opened), rule, winner })
const question = z.object({
  opened: z.optional(opened),
  rule,
  command: z.string().check(z.maxLength(20_000)),
  tool: z.enum(['bash', 'pwsh']),
  folder: z.string().check(z.maxLength(4096)),
})

export type InterlockDraft = z.output<typeof draft>
export type InterlockQuestion = z.output<typeof question>

export const interlocksApi = {
  /** `shell` is the tool that DSH has on this computer. */
  'interlocks.list': method<{ interlocks: InterlockView[]; watchOnly: boolean; shell: 'bash' | 'pwsh' }>()(
    'user',
    z.object({}),
  ),
  /** Adds an interlock, or makes the changes from `opened` to `rule` in the file's. */
  'interlocks.save': method<SaveResult>()('user', draft),
  'interlocks.delete': method()('user', opened),
  /** Judges a command as `belfry rules test` would if `rule` were saved. It runs and saves nothing. */
  'interlocks.judge': method<Judgement>()('user', question),
}
