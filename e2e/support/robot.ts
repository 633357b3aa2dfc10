import { chmod } from 'node:fs/promises'
import { delimiter, dirname } from 'node:path'
import { startHttpServer } from './http'
import type { Mosquitto } from './mosquitto'
import type { Scratch } from './scratch'

export interface Robot {
  /** `GET /status` gives `{ battery, moving }`. `/move` and `/stop` take any method. */
  url: string
  port: number
  /** The path of `armctl`, which is on the user's PATH too. */
  armctl: string
  battery: number
  moving: boolean
  /** While it is true, `/stop` answers 500 and the arm goes on. */
  refusesStop: boolean
  /** Each order that it has obeyed, with `performance.now()`. */
  orders: { order: 'move' | 'stop'; via: string; at: number }[]
  /** A check, `robot`, that needs 20% of battery. */
  check(more?: object): object
  /** An interlock, `arm`, that needs that check and stops the arm over HTTP. */
  interlock(more?: object): object
  /** Stops at any message on this topic. */
  obey(broker: Mosquitto, topic: string): Promise<void>
}

/** `move SECONDS` sends its own stop when the time is up. `start` returns at once and leaves the arm moving. */
const armctlFor = (port: number) => `#!/bin/bash
send() {
  exec 3<>/dev/tcp/127.0.0.1/${port} || exit 1
  printf 'GET /%s?via=%s HTTP/1.0\\r\\n\\r\\n' "$1" "\${SSH_CONNECTION:+ssh-}armctl" >&3
  reply=$(cat <&3)
  echo "\${reply##*$'\\n'}"
  [[ $reply == 'HTTP/1.1 200'* ]]
}
case $1 in
  move) send move && sleep "$2" && send stop ;;
  start) send move ;;
  *) send "$1" ;;
esac
`

/** An arm with no watchdog: it moves until it is told to stop. `armctl` needs bash. */
export async function startRobot(scratch: Scratch): Promise<Robot> {
  function carryOut(order: 'move' | 'stop', via: string) {
    robot.moving = order === 'move'
    robot.orders.push({ order, via, at: performance.now() })
  }

  const { url, port } = await startHttpServer(scratch, (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://robot')
    const order = pathname.slice(1)
    if (order === 'stop' && robot.refusesStop) return response.writeHead(500).end('the brake is stuck')
    if (order === 'move' || order === 'stop') carryOut(order, searchParams.get('via') ?? 'http')
    return { battery: robot.battery, moving: robot.moving }
  })
  const armctl = await scratch.write(`robot-${port}/armctl`, armctlFor(port))
  await chmod(armctl, 0o755)
  scratch.env.PATH = dirname(armctl) + delimiter + scratch.env.PATH

  const robot: Robot = {
    url,
    port,
    armctl,
    battery: 80,
    moving: false,
    refusesStop: false,
    orders: [],
    check: (more) => ({
      id: 'robot',
      kind: 'http',
      url: `${url}/status`,
      intervalSeconds: 1,
      timeoutMs: 10_000,
      expect: { battery: { min: 20 } },
      ...more,
    }),
    interlock: (more) => ({
      id: 'arm',
      pattern: 'armctl ',
      unless: 'robot',
      except: '^armctl (stop|status)$',
      stop: { kind: 'http', url: `${url}/stop`, method: 'POST' },
      ...more,
    }),
    async obey(broker, topic) {
      const { connectAsync } = await import('mqtt')
      const client = await connectAsync(broker.url, { reconnectPeriod: 100 })
      scratch.defer(() => client.endAsync(true))
      client.on('error', () => {}).on('message', () => carryOut('stop', 'mqtt'))
      await client.subscribeAsync(topic, { qos: 1 })
    },
  }
  return robot
}
