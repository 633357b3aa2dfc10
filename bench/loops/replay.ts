import { open } from 'node:fs/promises'
import * as z from 'zod/mini'
import { pluginSchema } from '#shared/config/plugin'
import { SessionLoop } from '../../src-plugin/control/session-loop'

const DSH_REMINDS_AT = 3
const SAMPLE_RUN =
  '{"outcome":{"resolved":true},"steps":[{"tool":"bash","argsHash":"872e","resultNormHash":"ad2b","ok":true}]}'

const stepSchema = z.object({
  tool: z.string(),
  argsHash: z.string(),
  resultHash: z.nullish(z.string()),
  resultNormHash: z.nullish(z.string()),
  ok: z.nullish(z.boolean()),
})
const runSchema = z.object({ outcome: z.object({ resolved: z.boolean() }), steps: z.array(stepSchema) })

export interface Flags {
  stuck: boolean
  struggling: boolean
  dshReminder: boolean
}

export async function* readRuns(file: string): AsyncGenerator<z.output<typeof runSchema>> {
  let number = 0
  for await (const line of (await open(file)).readLines()) {
    number++
    if (!line.trim()) continue
    try {
      yield z.parse(runSchema, JSON.parse(line.trim()))
    } catch (error) {
      const cause = error instanceof z.core.$ZodError ? `bad ${error.issues[0]?.path.join('.')}` : 'not JSON'
      throw new Error(`${file}:${number}: ${cause}. Each line must be one run, such as ${SAMPLE_RUN}`)
    }
  }
}

/** Digits become letters, or a hash such as `1234567s` would be masked as a duration. */
const asText = (hash: string) => hash.replace(/\d/g, (digit) => String.fromCharCode(0x3b1 + Number(digit)))

/**
 * Puts one run through the code that the plugin runs for a session, with default settings. A run holds no times, polls or
 * text, so this does not try polling or masking. An unsolved run need not be stuck, and a solved one may have been.
 */
export function replay(steps: z.output<typeof stepSchema>[]): Flags {
  const { control } = z.parse(pluginSchema, undefined)
  const loop = new SessionLoop()
  const flags = { stuck: false, struggling: false, dshReminder: false }
  let repeats = 0
  steps.forEach(({ tool, argsHash, resultHash, resultNormHash, ok }, index) => {
    const outcome = ok === false ? 'failed' : 'ok'
    loop.observe(
      {
        call: { tool, args: { argsHash }, folder: '/' },
        identity: {},
        event: { type: 'call', at: 0, call: index, tool, summary: '', outcome, latencyMs: 0, bytesIn: 0, bytesOut: 0 },
        byPerson: false,
        resultTexts: [asText(resultNormHash ?? resultHash ?? '')],
      },
      control,
    )
    repeats = tool === steps[index - 1]?.tool && argsHash === steps[index - 1]?.argsHash ? repeats + 1 : 1
    flags.stuck ||= loop.progress.stuck
    flags.struggling ||= loop.feedback.struggling
    flags.dshReminder ||= repeats >= DSH_REMINDS_AT
  })
  return flags
}
