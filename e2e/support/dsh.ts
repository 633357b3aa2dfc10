import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { cp } from 'node:fs/promises'
import { delimiter, join } from 'node:path'
import { pluginDir } from '../../scripts/support/paths'
import { cached, cacheDir, digest } from '../../scripts/test-tools/cache'
import { type DshInstall, provideDsh } from '../../scripts/test-tools/dsh'
import { connectWeb, type WebApi } from './dsh-web'
import { type Model, type Script, startModel } from './model'
import { type Exit, type ProcessOptions, runProcess, type Running, startProcess } from './process'
import type { Scratch } from './scratch'

export interface DshOptions extends Omit<ProcessOptions, 'input'> {
  /** Rows of a `--patch` overlay, such as `{ id: 'belfry', config: {...} }`. */
  patch?: object[]
  /** `false` leaves the profile as it is: bare, or as the test has installed it. */
  plugin?: boolean
}

export interface HeadlessOptions extends DshOptions {
  prompt?: string
}

export interface Dsh {
  install: DshInstall
  /** Runs `dsh` with these arguments and no model. */
  cli(args: string[], options?: ProcessOptions): Promise<Exit>
  /** Runs one headless task to its end. */
  run(script: Script, options?: HeadlessOptions): Promise<Exit & { model: Model }>
  /** Starts one headless task. */
  start(script: Script, options?: HeadlessOptions): Promise<Running & { model: Model }>
  /** Starts the web profile, which stays up and can wait for a person. */
  web(script?: Script, options?: DshOptions): Promise<Running & WebApi & { model: Model }>
}

const NO_WEB_SEARCH = ['tool-web', 'web-search-deepseek'].map((id) => ({ id, disabled: true }))

export const DSH_OFFLINE = {
  DSH_TELEMETRY_DISABLED: '1',
  npm_config_offline: 'true',
  npm_config_update_notifier: 'false',
}

/** Starts the model, and gives the overlay and the environment that keep DSH to it. */
export async function scriptDsh(scratch: Scratch, script: Script, rows: object[] = []) {
  const model = await startModel(scratch, script)
  const patch = await scratch.write(`patches/${randomUUID()}.yml`, [...NO_WEB_SEARCH, ...rows])
  const api = { DEEPSEEK_API_KEY: 'sk-scripted', DEEPSEEK_BASE_URL: model.url, DEEPSEEK_SEARCH_BASE_URL: model.url }
  return { model, patch, api }
}

/** Gives the scratch's user a real DSH, with `dsh` and `pnpm` on its PATH. */
export async function createDsh(scratch: Scratch): Promise<Dsh> {
  const install = await provideDsh()
  Object.assign(scratch.env, {
    PATH: install.binDir + delimiter + scratch.env.PATH,
    ...DSH_OFFLINE,
    // pnpm refuses to change a profile that was installed from another store.
    npm_config_store_dir: join(cacheDir, 'pnpm-store'),
  })

  /** `dsh plugin add` links the folder, so a profile that was prepared once always loads the latest build. */
  async function addPlugin(profile: string) {
    if (!existsSync(pluginDir)) throw new Error('The plugin is not built. Run: npm run build')
    const target = join(scratch.dshHome, 'profiles', profile)
    if (existsSync(join(target, 'node_modules', 'dsh-belfry-plugin'))) return
    const add = (DSH_HOME: string) =>
      runProcess(scratch, install.node, [install.script, 'plugin', '--profile', profile, 'add', pluginDir], {
        env: { DSH_HOME },
      })
    if (existsSync(join(target, 'package.json'))) return add(scratch.dshHome)
    const template = await cached(`profile-${profile}-${digest(pluginDir + install.script)}`, add)
    // Without `force`, a cordis.patch.yml that the test wrote stays.
    await cp(join(template, 'profiles', profile), target, { recursive: true, force: false })
  }

  let installing: Promise<unknown> = Promise.resolve()
  async function launch(profile: string, args: string[], script: Script, options: DshOptions) {
    if (options.plugin !== false) await (installing = installing.then(() => addPlugin(profile)))
    const { model, patch, api } = await scriptDsh(scratch, script, options.patch)
    const running = startProcess(
      scratch,
      install.node,
      [install.script, '--profile', profile, '--patch', patch, ...args],
      { cwd: options.cwd ?? scratch.workspace, env: { ...api, ...options.env }, ownGroup: options.ownGroup },
    )
    return { ...running, model }
  }

  const start: Dsh['start'] = (script, options = {}) =>
    launch('headless', [options.prompt ?? 'Run the script'], script, options)

  return {
    install,
    cli: (args, options) => startProcess(scratch, install.node, [install.script, ...args], options).exited,
    start,
    async run(script, options) {
      const { exited, model } = await start(script, options)
      return { ...(await exited), model }
    },
    async web(script = [], options = {}) {
      const running = await launch('web', ['--no-open', '--port', '0'], script, options)
      const [url] = await running.waitForOutput(/http:\/\/127\.0\.0\.1:\d+(?=\D)/)
      return { ...running, ...(await connectWeb(scratch, url, options.cwd ?? scratch.workspace)) }
    },
  }
}
