import { request } from 'node:http'
import type { Socket } from 'node:net'
import { cliMessages } from '#shared/messages/cli'
import { RELAY_MARK } from '#shared/wire/relay'
import type { FarFrame } from '#shared/wire/relay'
import { RELAY_SOCKET_PATH } from '#shared/wire/link-path'
import { encodeFrame } from '../../computers/lines'
import { connectToHub, NoHubError } from '../../hub/client'
import { isWriteRefused, withUserProof } from '../../hub/user-proof'
import { CliError } from '../cli-context'
import type { CliContext } from '../cli-context'

const UPGRADE_WITHIN_MS = 10_000

type Why = Extract<FarFrame, { type: 'refused' }>['why']

function upgrade(url: string, secret: string): Promise<Socket | Why> {
  const headers = { connection: 'Upgrade', upgrade: 'belfry-relay', authorization: `Proof ${secret}` }
  return new Promise((resolve) => {
    const asking = request(url + RELAY_SOCKET_PATH, { headers, timeout: UPGRADE_WITHIN_MS })
    const fail = (why: Why) => (resolve(why), asking.destroy())
    asking
      .on('upgrade', (_response, socket, head) => (socket.unshift(head), resolve(socket.setTimeout(0))))
      .on('response', ({ statusCode }) => fail(statusCode === 404 ? 'restart' : 'noRight'))
      .on('timeout', () => fail('frozen'))
      .on('error', () => fail('notRunning'))
      .end()
  })
}

async function join(context: CliContext): Promise<Socket | Why> {
  try {
    const { url } = await connectToHub(context)
    return await withUserProof(context.paths.home, (secret) => upgrade(url, secret))
  } catch (error) {
    if (isWriteRefused(error)) return 'noRight'
    if (!(error instanceof NoHubError)) throw error
    return error.isFrozen ? 'frozen' : 'notRunning'
  }
}

/** Joins standard input and output to the hub, until either ends. */
export async function relay(context: CliContext): Promise<void> {
  const { paths, language } = context
  const socket = await join(context)
  if (typeof socket === 'string') {
    const t = cliMessages[language]
    process.stdout.write(`\n${RELAY_MARK}${encodeFrame({ type: 'refused', why: socket, home: paths.home })}`)
    throw socket === 'noRight' ? new CliError(t.notTheUser(paths.home)) : new NoHubError(t.notRunning)
  }
  const hangUp = () => socket.destroy()
  socket.setNoDelay().on('error', hangUp).pipe(process.stdout, { end: false }).on('error', hangUp)
  process.stdin.on('error', hangUp).pipe(socket)
  await new Promise((resolve) => socket.once('close', resolve))
  process.stdin.destroy()
}
