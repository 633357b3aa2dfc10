import { chmod } from 'node:fs/promises'
import { join } from 'node:path'
import { cliPath } from '../../scripts/support/paths'
import type { ComputerView } from '../../src-shared/api/computers'
import type { RequestView } from '../../src-shared/api/requests'
import { shellWord } from '../../src-shared/shell-word'
import { startRelay } from '../devices/relay'
import { type Belfry, createBelfry } from '../support/belfry'
import { createScratch, type Scratch } from '../support/scratch'
import { startSshd } from '../support/sshd'
import { waitFor } from '../support/wait'

/** Another user with a Belfry of their own, which is not started yet. `createDsh(far.scratch)` gives them a DSH. */
export async function createFar(near: Scratch, id = 'build') {
  const scratch = await createScratch()
  scratch.logs = near.logs
  near.defer(scratch.close)
  const command = ['env', `BELFRY_HOME=${scratch.belfryHome}`, process.execPath, cliPath, 'relay']
  /** `row` is for `computers`, and reaches it through a local command. */
  return { scratch, belfry: createBelfry(scratch), row: { id, command } }
}

export async function writeProgram(scratch: Scratch, path: string, text: string): Promise<string> {
  const file = await scratch.write(path, text)
  await chmod(file, 0o755)
  return file
}

/**
 * The same behind a real sshd, whose host key `near` knows, with `belfry` on its PATH. `network` lies between the two,
 * and can be cut or frozen.
 */
export async function startFarOverSsh(near: Scratch, id = 'build') {
  const { scratch, belfry } = await createFar(near, id)
  const launcher = `#!/bin/sh\nexec ${shellWord(process.execPath)} ${shellWord(cliPath)} "$@"\n`
  await writeProgram(scratch, 'bin/belfry', launcher)
  const sshd = await startSshd(scratch, [
    `SetEnv "BELFRY_HOME=${scratch.belfryHome}" "PATH=${join(scratch.dir, 'bin')}:/usr/bin:/bin"`,
  ])
  const network = await startRelay(scratch, sshd.port)
  await near.write('home/.ssh/known_hosts', (await sshd.knownHost()).replace(`:${sshd.port} `, `:${network.port} `))
  const row = { id, host: `${sshd.user}@${sshd.host}`, port: network.port, keyFile: sshd.keyPath }
  return { scratch, belfry, sshd, network, row }
}

export const computerIn = (near: Belfry, state: ComputerView['state'], id = 'build') =>
  waitFor(`${id} to be ${state}`, async () =>
    (await near.api<ComputerView[]>('computers.list')).find((one) => one.id === id && one.state === state),
  )

export const openRequestOn = (near: Belfry, id = 'build') =>
  waitFor(`an open request on ${id}`, async () =>
    (await near.api<RequestView[]>('requests.list', { all: true })).find((one) => one.computer === id && !one.ending),
  )

/** Calls a method of another computer, through this one's hub. */
export const callOn = <Result = any>(near: Belfry, computer: string, method: string, params?: object, as?: 'link') =>
  near.api<Result>(`${method}?computer=${computer}`, params, as)
