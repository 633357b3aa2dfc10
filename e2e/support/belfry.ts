import { existsSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { cliPath } from '../../scripts/support/paths'
import { postToHub } from '../../src-main/hub/client'
import { withUserProof } from '../../src-main/hub/user-proof'
import { type Exit, type ProcessOptions, type Running, startProcess } from './process'
import type { Scratch } from './scratch'
import { waitFor } from './wait'

/** The fields that `belfry status --json` promises. */
export interface Status {
  healthy: boolean
  checks: { id: string; kind: string; state: string; observedAt: any; data: any; reasons: string[] }[]
  problems: string[]
  activity: {
    calls: number
    outcomes: Record<'ok' | 'failed' | 'blocked' | 'cancelled' | 'timedOut', number>
    tokens: Record<'input' | 'cacheRead' | 'cacheWrite' | 'output', number>
  }
  sessions: { id: string; title: string; cwd: string; status: string; control: any }[]
  alerts: { id: string; severity: string; title: string; raisedAt: any }[]
}

export type Server = Running & { url: string }

export interface Belfry {
  /** Belfry's folder. */
  home: string
  /** Runs `belfry` to its end, whatever the exit code. */
  cli(args: string[], options?: ProcessOptions): Promise<Exit>
  /** Starts `belfry` and leaves it running. */
  start(args: string[], options?: ProcessOptions): Running
  /** Starts `belfry serve` and waits until it is ready. */
  serve(options?: ProcessOptions & { port?: number }): Promise<Server>
  /** Stops the last `serve` with this signal, and starts another in the same way. */
  restart(signal?: NodeJS.Signals): Promise<Server>
  /** Waits until the app answers, however it was started. */
  ready(): Promise<void>
  /** Writes config.json, from a value or from text. */
  writeConfig(content: unknown): Promise<string>
  /** Writes runtime-checks.json, from a value or from text. */
  writeChecks(content: unknown): Promise<string>
  /** Runs `belfry status --json`. */
  status(): Promise<Status>
  hub(): Promise<{ url: string; token: string; publicKey: string }>
  /** A URL that signs one browser in, without the wait that `belfry open --print` would bring. */
  signInUrl(): Promise<string>
  dashboardToken(): Promise<string>
  /** Calls the hub with the dashboard's token, or with the link's, and gives the result. A refusal throws. */
  api<Result = any>(method: string, params?: object, as?: 'dashboard' | 'link'): Promise<Result>
}

const callHub = (url: string, method: string, params: object, token?: string): Promise<any> =>
  postToHub(url, method, params, token && `Bearer ${token}`).catch((error) => {
    throw new Error(`${method} failed with ${error.status ?? error.code}: ${error.message}`)
  })

/** The built `belfry` command, run as the scratch's user. `node` is Node's arguments for starting it. */
export function createBelfry(scratch: Scratch, program = cliPath, node = [program]): Belfry {
  if (!existsSync(program)) throw new Error('Belfry is not built. Run: npm run build')
  const hubFile = join(scratch.belfryHome, 'hub.json')
  let served: { server: Server; options: Parameters<Belfry['serve']>[0] } | undefined
  // A dashboard token dies with its hub, and each hub has its own key.
  const tokenByHubKey = new Map<string, string>()

  const belfry: Belfry = {
    home: scratch.belfryHome,
    start: (args, options) => startProcess(scratch, process.execPath, [...node, ...args], options),
    cli: (args, options) => belfry.start(args, options).exited,
    async serve(options = {}) {
      const running = belfry.start(['serve', '--port', String(options.port ?? 0)], options)
      const [, url] = await running.waitForOutput(/Dashboard: (\S+)\s/)
      served = { server: { ...running, url: new URL(url!).origin }, options }
      return served.server
    },
    async restart(signal) {
      await served?.server.stop(signal)
      return belfry.serve(served?.options)
    },
    async ready() {
      await waitFor('Belfry', async () => existsSync(hubFile) && (await belfry.cli(['status', '--json'])).code !== 2)
    },
    writeConfig: (content) => scratch.write(join(belfry.home, 'config.json'), content),
    writeChecks: (content) => scratch.write(join(belfry.home, 'runtime-checks.json'), content),
    async status() {
      const { code, stdout, stderr } = await belfry.cli(['status', '--json'])
      if (code === 2 || !stdout) throw new Error(`belfry status ended with ${code}:\n${stdout}${stderr}`)
      return JSON.parse(stdout)
    },
    hub: async () => JSON.parse(await readFile(hubFile, 'utf8')),
    async signInUrl() {
      const { url } = await belfry.hub()
      const ask = (secret: string): Promise<any> =>
        postToHub(url, 'app.signInUrl', { guard: 'none' }, `Proof ${secret}`)
      return (await withUserProof(belfry.home, ask)).url
    },
    async dashboardToken() {
      const { url, publicKey } = await belfry.hub()
      if (!tokenByHubKey.has(publicKey)) {
        const code = new URLSearchParams(new URL(await belfry.signInUrl()).hash.slice(1)).get('code')
        tokenByHubKey.set(publicKey, (await callHub(url, 'sign-in', { code })).token)
      }
      return tokenByHubKey.get(publicKey)!
    },
    async api(method, params = {}, as = 'dashboard') {
      const { url, token } = await belfry.hub()
      return callHub(url, method, params, as === 'link' ? token : await belfry.dashboardToken())
    },
  }
  return belfry
}
