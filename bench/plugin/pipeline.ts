// Runs on DSH's Node: its real tool pipeline in this process, with and without the built plugin.
// Usage: node [--expose-gc] pipeline.ts DSH_SCRIPT PLUGIN_FILE SPOOL_FOLDER cost|small|heap CALLS. Prints one line of JSON.
import { readdirSync, statSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { setImmediate as turnLoop, setTimeout as sleep } from 'node:timers/promises'
import { pathToFileURL } from 'node:url'

type MakeCall = (n: number) => [tool: string, args: object]

const [dshScript = '', pluginFile = '', spoolFolder = '', mode, size] = process.argv.slice(2)
const calls = Number(size)
const load = (name: string) => import(pathToFileURL(createRequire(dshScript).resolve(`@deepseek-ai/${name}`)).href)

const WARM_CALLS = 100
const SESSIONS = 5000
const CALLS_PER_STEP = 4
const LARGE_BYTES = 100_000
const MAX_BACKLOG_BYTES = 20e6

const COMMANDS: ((n: number) => string)[] = [
  (n) => `git diff HEAD~${n % 50} -- src/module${n}.ts`,
  (n) => `npm test -- --run src/feature${n}.test.ts 2>&1 | tail -20`,
  (n) => `cd build && cmake --build . --target node_${n} -j4`,
  (n) => `grep -rn "handler_${n}" src/ | head`,
  (n) => `ssh pi@robot 'journalctl -u arm --since "${n} sec ago"'`,
  (n) => `curl -s -H "Authorization: Bearer t0ken${n}" http://127.0.0.1:8080/status`,
  (n) => `python3 scripts/calibrate.py --joint ${n % 6} --offset 0.${n}`,
  (n) => `ls -la logs/run-${n}`,
  (n) => `sed -n '${n},+40p' src/driver.c`,
  (n) => `cat config/robot-${n}.yaml`,
  (n) => `make flash PORT=/dev/ttyUSB${n}`,
]

/** Parsed from JSON, so that it is a flat string like those that DSH gets from a model or a process. */
const filled = (unit: string): string => JSON.parse(JSON.stringify(unit.repeat(LARGE_BYTES / Buffer.byteLength(unit))))
const [ascii, chinese] = [
  'const speed = limit(joint.velocity, 0.5)\n',
  '关节速度已限制在安全范围之内，继续执行。\n',
].map(filled)
const shellCall: MakeCall = (n) => [
  'bash',
  { command: COMMANDS[n % COMMANDS.length]!(n), description: 'Run a command' },
]
const writeCall =
  (content: unknown): MakeCall =>
  (n) => ['write', { file_path: `src/file${n}.ts`, content }]
const readCall =
  (name: string): MakeCall =>
  (n) => [name, { file_path: `src/file${n}.ts` }]
const large = (make: MakeCall) => ({ make, share: 0.2, rounds: 5 })
const WORKLOADS = {
  small: { make: shellCall, share: 1, rounds: 15 },
  asciiArguments: large(writeCall(ascii)),
  asciiResult: large(readCall('read')),
  chineseArguments: large(writeCall(chinese)),
  chineseResult: large(readCall('read_chinese')),
}

const ctx = new (await load('cordis')).Context()
await ctx.plugin((await load('dsh-system-prompt')).default)
await ctx.plugin((await load('dsh-tools')).default)
const agents = new Set()
ctx.provide('agents', { list: () => [...agents] })

function addTool<Value>(name: string, execute: () => Value, render: (value: Value) => string = String) {
  const output = { schema: {}, render: (_args: unknown, value: Value) => [{ type: 'text', text: render(value) }] }
  ctx.tools.register({ name, description: '', parameters: { type: 'object' }, output, execute: async () => execute() })
}
let made = 0
let observed = 0
function runShell() {
  const fails = made % 13 === 0
  const stdout = { text: `finished step ${made}\n`, truncated: false }
  const stderr = { text: fails ? `error: target ${made} not found\n` : '', truncated: false }
  return { kind: 'foreground', exitCode: fails ? 2 : 0, signal: null, timedOut: false, aborted: false, stdout, stderr }
}
addTool('bash', runShell, ({ stdout, stderr }) => stdout.text + stderr.text)
addTool('write', () => 'written')
addTool('read', () => ascii)
addTool('read_chinese', () => chinese)
for (let other = 0; other < 22; other++) addTool(`tool${other}`, () => 'ok')

const throughPipeline = (call: object) => ctx.tools.execute(call)

const [events, tools] = [ctx.events, ctx.tools].map((service) => service[Symbol.for('cordis.original')])
/** The pipeline's hooks and guards without its copies and checks, which take four minutes for a million calls. */
async function throughHooks(input: object) {
  const call = { ...input, token: Symbol() }
  await events.waterfall('tools/pre-execute', call, async () => ({ kind: 'allow' }))
  tools.guardReason(call)
  const value = runShell()
  const result = { isError: false, value, content: [{ type: 'text', text: value.stdout.text + value.stderr.text }] }
  events.emit('tools/result', call, await events.waterfall('tools/execute', call, async () => result))
  return result
}

function openSession(id: string, execute = throughPipeline) {
  const session = { id, header: { version: 0, cwd: process.cwd() } }
  const agent = { id, session, status: 'running', ctx: { tools: { register: () => () => {} } } }
  const log = (type: string, data: object) => ctx.emit('session/event', session, { type, data })
  agents.add(agent)
  ctx.emit('agent/created', { agent })
  log('turn/start', { turn: 1 })
  const { signal } = new AbortController()
  return {
    async run(make: MakeCall, count: number) {
      for (let index = 0; index < count; index++) {
        const [name, args] = make(++made)
        const result = await execute({ callId: `call-${made}`, name, arguments: args, agent, signal })
        if (result.isError) throw new Error(result.error.message)
        if (index % CALLS_PER_STEP === 0) await turnLoop()
      }
    },
    close() {
      log('turn/end', { turn: 1, reason: { kind: 'completed' } })
      agents.delete(agent)
      ctx.emit('agent/disposed', { agent })
    },
  }
}

const importPlugin = () => import(pathToFileURL(pluginFile).href)
const cpuUs = () => Object.values(process.cpuUsage()).reduce((user, system) => user + system)
const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1]

async function cpuPerCall({ make, share }: typeof WORKLOADS.small, plugin?: object) {
  const fiber = plugin && (await ctx.plugin(plugin))
  const count = Math.round(calls * share)
  const session = openSession(`session-${made}`)
  await session.run(make, WARM_CALLS)
  // After this the plugin has connected, and those calls have left.
  await sleep(100)
  const before = cpuUs()
  await session.run(make, count)
  session.close()
  // Sends the last batch, and writes the last of the state log.
  await fiber?.dispose()
  if (plugin) observed += WARM_CALLS + count
  return (cpuUs() - before) / count
}

/** Hooks alone make calls faster than the app stores them, which would fill the spool. */
async function appKeepsUp() {
  const isBacklog = (name: string) =>
    (statSync(join(spoolFolder, name), { throwIfNoEntry: false })?.size ?? 0) > MAX_BACKLOG_BYTES
  while (readdirSync(spoolFolder).some(isBacklog)) await sleep(20)
}

async function costOf(workloads: Partial<typeof WORKLOADS>) {
  const plugin = await importPlugin()
  const results: Record<string, object> = {}
  for (const [name, workload] of Object.entries(workloads)) {
    const rounds: [bare: number, full: number][] = []
    // The first round warms the compiler up.
    for (let round = 0; round <= workload.rounds; round++)
      rounds.push([await cpuPerCall(workload), await cpuPerCall(workload, plugin)])
    rounds.shift()
    results[name] = {
      bare: median(rounds.map(([bare]) => bare)),
      added: median(rounds.map(([bare, full]) => full - bare)),
    }
  }
  return results
}

const MODES = {
  cost: () => costOf(WORKLOADS),
  small: () => costOf({ small: WORKLOADS.small }),
  async heap() {
    const fiber = await ctx.plugin(await importPlugin())
    const heapMb = []
    for (let index = 1; index <= SESSIONS; index++) {
      const session = openSession(`session-${index}`, throughHooks)
      await session.run(shellCall, Math.ceil(calls / SESSIONS))
      session.close()
      if (index % 50 === 0) await appKeepsUp()
      if (index !== SESSIONS / 10 && index !== SESSIONS) continue
      await sleep(2000)
      gc!()
      heapMb.push(process.memoryUsage().heapUsed / 1e6)
    }
    observed = made
    await fiber.dispose()
    return { early: heapMb[0], late: heapMb[1] }
  },
}

console.log(JSON.stringify({ ...(await MODES[mode as keyof typeof MODES]()), observed }))
