/**
 * Has a built release write a home, and copies it to fixtures/NAME with that release's own answers about it.
 * The files hold paths and the host's name, so this runs as an invented user, on Linux:
 *
 *   sudo unshare --mount --uts sh -c 'hostname workstation && mount -t tmpfs none /home &&
 *     npx tsx e2e/upgrade/make-fixture.ts RELEASE_FOLDER NAME'
 */
import { cp, mkdir, readdir, rm } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { createBelfry } from '../support/belfry'
import { createDsh } from '../support/dsh'
import { withScratch } from '../support/scratch'
import { bash } from '../support/scripts'
import { waitFor } from '../support/wait'
import { readPast, startSurroundings } from './surroundings'

const [release, name] = process.argv.slice(2) as [string, string]
const fixture = fileURLToPath(new URL(`fixtures/${name}`, import.meta.url))
const HOME = '/home/user'
const often = { intervalSeconds: 2, alert: { raiseAfter: 1, clearAfter: 1 } }
const exitWith = (code: number) => ['node', '-e', `process.exit(${code})`]

await withScratch(async (scratch) => {
  await mkdir(HOME)
  Object.assign(scratch, { home: HOME, dshHome: `${HOME}/.dsh`, belfryHome: `${HOME}/.dsh/belfry` })
  Object.assign(scratch.env, { HOME, DSH_HOME: scratch.dshHome, BELFRY_HOME: scratch.belfryHome })
  const belfry = createBelfry(scratch, resolve(release, 'out/main/cli.js'))
  const dsh = await createDsh(scratch)
  await dsh.cli(['plugin', '--profile', 'headless', 'add', resolve(release, 'out/plugin')])
  const { robot, hook, slack } = await startSurroundings(scratch)

  async function project(folder: string) {
    await scratch.write(join(HOME, folder, 'notes.txt'), 'The left wheel slips.\n')
    return { cwd: join(HOME, folder), plugin: false }
  }
  const delivered = (count: number) =>
    waitFor(`${count} messages`, () => hook.requests.length === count && slack.requests.length === count)
  const openAlert = async (kind: string) => (await belfry.api('alerts.open')).find((one: any) => one.kind === kind)

  const battery = { ...robot.check, ...often, url: '${env:ROBOT_URL}' }
  const door = (code: number) => ({ id: 'door', kind: 'command', command: exitWith(code), ...often })
  const camera = (code: number) => ({ ...door(code), id: 'camera' })
  await belfry.writeConfig({
    channels: [
      { id: 'ops', kind: 'webhook', url: '${env:HOOK_URL}' },
      { id: 'team', kind: 'slack', url: '${env:SLACK_URL}' },
    ],
    plugin: { feedforward: [{ id: 'no-flash', pattern: '^echo flash', action: 'deny' }] },
  })
  await belfry.writeChecks([battery, door(1), camera(0)])
  const rover = await project('rover')
  await scratch.write(join(rover.cwd, 'runtime-checks.json'), [{ ...door(0), id: 'wheels' }])
  const server = await belfry.serve()
  await belfry.cli(['trust', rover.cwd])

  // An alert that is over, and a session with a subagent and a refused call.
  await delivered(1)
  await belfry.writeChecks([battery, door(0), camera(0)])
  await delivered(2)
  const search = { description: 'Search', prompt: '@lane:search', run_in_background: false }
  const main = [bash('echo hi'), bash('exit 3'), bash('echo flash'), { tool: 'subagent', args: search }]
  await dsh.run({ main, search: [{ tool: 'read', args: { file_path: 'notes.txt' } }] }, rover)

  // Both channels hear of these. One is acknowledged and one snoozed.
  robot.state.battery = 12
  await delivered(3)
  await belfry.cli(['ack', (await openAlert('check')).id])
  await dsh.run([{ http: 401, message: 'key expired' }], await project('arm'))
  await delivered(4)
  await belfry.cli(['snooze', (await openAlert('error')).id, '--minutes', '600'])

  // Only the webhook hears of these.
  await slack.stop()
  const dying = await dsh.start([bash('sleep 20')], await project('mast'))
  await waitFor('the call', async () => (await belfry.api('activity.board')).inFlightCount === 1)
  await dying.stop('SIGKILL')
  await waitFor('the death', () => hook.requests.length === 5)
  await belfry.writeChecks([battery, door(0), camera(2)])
  await waitFor('the camera', () => hook.requests.length === 6)
  await server.stop()

  await dsh.run([bash('echo while closed'), bash('exit 4')], await project('dock'))
  const closedAt = Date.now()
  await rm(fixture, { recursive: true, force: true })
  await cp(belfry.home, join(fixture, 'home'), { recursive: true, filter: (file) => !/hub\.(json|lock)$/.test(file) })
  await cp(join(rover.cwd, 'runtime-checks.json'), join(fixture, 'rover', 'runtime-checks.json'))

  await belfry.serve()
  await waitFor('the spool', async () => (await readdir(join(belfry.home, 'spool'))).length === 0)
  await scratch.write(join(fixture, 'answers.json'), { closedAt, past: await readPast(belfry, closedAt) })
  console.log(hook.heard())
})
