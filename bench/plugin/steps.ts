import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { createBelfry } from '../../e2e/support/belfry'
import { createDsh } from '../../e2e/support/dsh'
import type { Reply, Step } from '../../e2e/support/model'
import { startRobot } from '../../e2e/support/robot'
import { withScratch } from '../../e2e/support/scratch'
import { bash } from '../../e2e/support/scripts'
import { waitFor } from '../../e2e/support/wait'
import { createRepository } from '../support/repository'
import type { Result } from '../support/table'
import { cpuOf, usageOf } from '../support/usage'

const STEP_MS = 200
const WARM_STEPS = 20
const STEPS = 50
const PAIRS = 3
const FILES = 200
const TODOS = 5

type Side = 'bare' | 'belfry' | 'empty hooks'

const EMPTY_HOOKS = { id: 'empty-hooks', name: new URL('empty-hooks.ts', import.meta.url).href }

const partOf = (n: number) => 1 + (n % (FILES - 1))

const STRETCHES = [
  { name: 'no file changes', edits: false },
  { name: 'every tenth changes a file', edits: true },
]

/** Of ten calls, one drives the device, one runs a script and one may change a file. */
const COMMANDS: ((n: number, edits: boolean) => string)[] = [
  (n) => `cat src/part-${partOf(n)}/file-${partOf(n)}.ts`,
  (n) => `grep -rn "value = ${n}" src/part-1 | head`,
  () => 'armctl status',
  (n, edits) => `echo 'export const more${n} = 1'${edits ? ' >> src/part-1/file-1.ts' : ''}`,
  (n) => `bash check.sh ${n} 2>&1 | tail -20`,
  (n) => `ls -la src/part-${partOf(n)}`,
  () => 'armctl move 0',
  (n) => `sed -n '1,+${n}p' src/part-1/file-1.ts`,
  (n) => `cd src && wc -l part-${partOf(n)}/*.ts`,
  () => 'git log --oneline -3',
]

const OTHER_RULES = [
  { match: ['systemctl (restart|stop) ', 'Restart-Service|Stop-Service'], action: 'ask' },
  { pattern: '\\b(apt|apt-get|pip) install\\b', action: 'advise' },
  { pattern: '^rm -rf ~/\\.cache/colcon$', action: 'allow' },
  { pattern: 'git push .*--force', action: 'deny' },
  { pattern: '\\bnpm publish\\b', action: 'deny' },
  { pattern: 'docker (system|volume) prune', action: 'ask' },
  { pattern: 'kubectl (delete|drain) ', action: 'ask' },
  { pattern: '\\bDROP (TABLE|DATABASE)\\b', action: 'deny' },
  { pattern: '\\bmake flash\\b', action: 'advise' },
].map((rule, index) => ({ id: `rule-${index}`, tools: ['bash', 'pwsh'], ...rule }))

/** Each step runs a command. Every tenth also says something, and ticks off a to-do. */
function replyAt(step: number, edits: boolean): Reply {
  const call = bash(COMMANDS[step % COMMANDS.length]!(step + 1, edits))
  if (step % 10 !== 0) return call
  const active = (step / 10) % TODOS
  const todos = Array.from({ length: TODOS }, (_, index) => ({
    content: `Calibrate joint ${index + 1} and check the result`,
    status: index < active ? 'completed' : index === active ? 'in_progress' : 'pending',
  }))
  return { text: `That worked. Next is joint ${active + 1}.`, calls: [{ tool: 'todo_write', args: { todos } }, call] }
}

/** Children that still run count too, because the plugin keeps its reader of scripts alive. */
function cpuSoFar(pid: number) {
  const { ownMs } = cpuOf(pid)
  return { ownMs, childrenMs: usageOf(pid).cpuMs - ownMs }
}

/** One DSH of a pair, with a user, a workspace and an app of its own. Gives the CPU of a step in each stretch. */
const runAgent = (side: Side, steps: number, allReady: () => Promise<unknown>) =>
  withScratch(async (scratch) => {
    const plugin = side === 'belfry'
    const [belfry, dsh, robot] = [createBelfry(scratch), await createDsh(scratch), await startRobot(scratch)]
    await scratch.write(join(scratch.workspace, 'check.sh'), 'test -f package.json && echo "check $1 passed"\n')
    await createRepository(scratch, scratch.workspace, FILES)
    if (plugin) {
      const interlock = robot.interlock({ pattern: undefined, programs: ['armctl'] })
      await belfry.writeConfig({ plugin: { feedforward: [interlock, ...OTHER_RULES] } })
      await belfry.writeChecks([robot.check()])
      await belfry.serve()
    }

    // The two take turns, so that they share the machine's noise and not a core.
    const nextBeat = () => sleep(STEP_MS - ((performance.now() + (side === 'bare' ? 0 : STEP_MS / 2)) % STEP_MS))
    const paced = (from: number, count: number, edits = false): Step[] =>
      Array.from({ length: count }, (_, index) => [nextBeat, replyAt(from + index, edits)]).flat()
    const marks: ReturnType<typeof cpuSoFar>[] = []
    const mark = () => void marks.push(cpuSoFar(agent.pid))
    const measured = STRETCHES.flatMap(({ edits }, index) => [...paced(WARM_STEPS + index * steps, steps, edits), mark])
    const script = [...paced(0, WARM_STEPS), allReady, mark, ...measured]
    const agent = await dsh.start(script, { plugin, patch: side === 'empty hooks' ? [{ insert: [EMPTY_HOOKS] }] : [] })
    const { code, stderr } = await agent.exited
    if (code !== 0) throw new Error(`DSH ended with ${code}:\n${stderr}`)

    const failed = agent.model.toolResults().find((text) => /^Error|\[exit code/m.test(text))
    if (failed) throw new Error(`A call failed, so the two did not do the same work:\n${failed}`)
    const calls = agent.model.toolResults().length
    if (plugin) await waitFor(`${calls} stored calls`, async () => (await belfry.status()).activity.calls === calls)
    return marks.slice(1).map(({ ownMs, childrenMs }, index) => ({
      own: (ownMs - marks[index]!.ownMs) / steps,
      children: (childrenMs - marks[index]!.childrenMs) / steps,
    }))
  })

/** Both run the same commands, so what one's children use beyond the other's is the plugin's. */
async function runPair(side: Side, steps: number) {
  let waiting = 2
  const allReady = () => (waiting--, waitFor('the other DSH', () => waiting === 0))
  const [bare, full] = await Promise.all([runAgent('bare', steps, allReady), runAgent(side, steps, allReady)])
  return bare.map((base, index) => {
    const [own, children] = [full[index]!.own - base.own, full[index]!.children - base.children]
    return { base, own, children, share: (own + children) / base.own }
  })
}

/** For each stretch, its pairs from the cheapest to the dearest. */
async function rankPairs(side: Side, steps: number) {
  const pairs: Awaited<ReturnType<typeof runPair>>[] = []
  while (pairs.length < PAIRS) pairs.push(await runPair(side, steps))
  return STRETCHES.map(({ name }, index) => {
    const ranked = pairs.map((pair) => pair[index]!).toSorted((a, b) => a.share - b.share)
    return { name, least: ranked[0]!, middle: ranked[PAIRS >> 1]!, most: ranked.at(-1)! }
  })
}

const rowOf = (name: string, { base, own, children }: Awaited<ReturnType<typeof runPair>>[number]): Result => ({
  name,
  unit: 'ms',
  value: own + children,
  baseline: { name: "DSH's own for a step", value: base.own },
})

/**
 * The CPU that the plugin adds to a step of a real DSH at work, in the middle one of the pairs. The plugin is charged for
 * its children, while the baseline leaves out the commands that DSH runs. A row below has both sides with theirs.
 */
export const measureSteps = async (steps = STEPS): Promise<Result[]> =>
  (await rankPairs('belfry', steps)).flatMap(({ name, least, middle, most }): Result[] => [
    { ...rowOf(`Added CPU for a step, ${name}`, middle), target: { atMost: 0.05, of: 'ratio' } },
    { ...rowOf("  In DSH's process", middle), value: middle.own },
    { ...rowOf('  In Git and the reader of scripts', middle), value: middle.children },
    {
      ...rowOf("  Against DSH with its commands' CPU", middle),
      baseline: { name: 'DSH and its children', value: middle.base.own + middle.base.children },
    },
    rowOf('  The cheapest pair', least),
    rowOf('  The dearest pair', most),
  ])

/** The same for hooks that do nothing. It also shows how much two equal DSHs differ. */
export const measureStepFloor = async (steps = STEPS): Promise<Result[]> =>
  (await rankPairs('empty hooks', steps)).flatMap(({ name, least, middle, most }) => [
    rowOf(`Added CPU for a step by empty hooks, ${name}`, middle),
    rowOf('  The cheapest pair', least),
    rowOf('  The dearest pair', most),
  ])
