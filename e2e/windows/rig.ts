import { join } from 'node:path'
import { windowsNode, windowsPath, wineEnv } from '../../scripts/test-tools/wine'
import { provideWindowsDsh } from '../../scripts/test-tools/wine-dsh'
import { provideWindowsProject } from '../../scripts/test-tools/wine-project'
import { createBelfry } from '../support/belfry'
import { DSH_OFFLINE, scriptDsh } from '../support/dsh'
import type { Model, Script } from '../support/model'
import { type Exit, type ProcessOptions, type Running, startProcess } from '../support/process'
import { test as base } from '../support/test'

export { expect } from '../support/test'
export { windowsPath }

interface Windows {
  /** Starts Windows' Node. */
  node(args: string[], options?: ProcessOptions): Running
  /** Runs one headless task in DSH to its end. */
  dsh(script: Script): Promise<Exit & { model: Model }>
}

/** The servers and the scripted model run on Linux. `belfry` and DSH run under Wine, and are given Windows paths. */
export const test = base.extend<{ windows: Windows }>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  scratchParent: async ({}, provide) => provide(join((await provideWindowsDsh()).host, '用户 folders')),
  async windows({ scratch }, provide) {
    const dsh = await provideWindowsDsh()
    Object.assign(scratch.env, wineEnv, DSH_OFFLINE, {
      WINEPATH: `${windowsPath(dsh.binDir)};${wineEnv.WINEPATH}`,
      DSH_HOME: windowsPath(scratch.dshHome),
      BELFRY_HOME: windowsPath(scratch.belfryHome),
    })
    const node: Windows['node'] = (args, options) =>
      startProcess(scratch, process.execPath, [...windowsNode, ...args], options)
    await provide({
      node,
      async dsh(script) {
        const { model, patch, api } = await scriptDsh(scratch, script)
        const args = [...dsh.args, '--profile', 'headless', '--patch', windowsPath(patch), 'Run the script']
        return { ...(await node(args, { cwd: scratch.workspace, env: api }).exited), model }
      },
    })
  },
  async belfry({ scratch, windows: _environment }, provide) {
    const program = join(await provideWindowsProject(), 'out', 'main', 'cli.js')
    await provide(createBelfry(scratch, program, [...windowsNode, windowsPath(program)]))
  },
})
