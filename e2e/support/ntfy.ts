import { join } from 'node:path'
import { provideNtfy } from '../../scripts/test-tools/conda'
import { freePort } from './http'
import { runProcess, startProcess } from './process'
import type { Scratch } from './scratch'
import { waitFor } from './wait'

export interface NtfyMessage {
  sequence_id?: string
  title: string
  message: string
  priority?: number
  actions?: { label: string; url: string; body: string; headers?: Record<string, string> }[]
}

export const accessControl = (scratch: Scratch) => ({
  'auth-file': join(scratch.dir, 'users.db'),
  'auth-default-access': 'deny-all',
})

/** The real server, on loopback. With a configuration of its own it has no upstream and no Firebase. */
export async function startNtfy(scratch: Scratch, settings: object = {}) {
  const command = await provideNtfy()
  const address = `127.0.0.1:${await freePort()}`
  const config = await scratch.write(`ntfy-${address}.yml`, { 'listen-http': address, ...settings })
  const env = { NTFY_CONFIG_FILE: config }
  startProcess(scratch, command, ['serve'], { env })
  const url = `http://${address}`
  await waitFor('ntfy', async () => (await fetch(`${url}/v1/health`).catch(() => undefined))?.ok)
  const cli = (args: string[], more = {}) => runProcess(scratch, command, args, { env: { ...env, ...more } })

  return {
    url,
    address,
    cli,
    /** Makes a user with these rights by topic, and gives its token. */
    async addUser(name: string, rights: Record<string, 'read-only' | 'write-only'>): Promise<string> {
      await cli(['user', 'add', name], { NTFY_PASSWORD: 'password' })
      for (const [topic, right] of Object.entries(rights)) await cli(['access', name, topic, right])
      return /tk_\w+/.exec(await cli(['token', 'add', name]))![0]
    },
    async received(topic: string, token?: string): Promise<NtfyMessage[]> {
      const headers = token ? { authorization: `Bearer ${token}` } : undefined
      const text = await (await fetch(`${url}/${topic}/json?poll=1`, { headers })).text()
      return text.split('\n').flatMap((line) => (line ? JSON.parse(line) : []))
    },
  }
}

/** Does what the phone does for a button. */
export async function pressNtfy({ actions = [] }: NtfyMessage, label: string): Promise<void> {
  const action = actions.find((each) => each.label === label)
  if (!action) throw new Error(`No button ${label} among ${actions.map((each) => each.label)}`)
  const { status } = await fetch(action.url, { method: 'POST', headers: action.headers, body: action.body })
  if (status !== 200) throw new Error(`ntfy answered the press with ${status}`)
}
