import { printable } from '#shared/printable'
import { shellWord } from '#shared/shell-word'
import { faults } from '../near/fault'
import type { LinkFault } from '../near/fault'
import type { Way } from '../near/way'

const LOOK_WITHIN_MS = 15_000

const FIND = [
  'echo; echo "found-node=$(command -v node)"',
  'b=$(command -v belfry); echo "found-belfry=$b"',
  'head -n 1 "$b" 2>/dev/null | grep -q node && echo found-script=yes',
].join('; ')

/** Version managers set the PATH in the files of a login shell, or of an interactive one. A later answer wins. */
const SCRIPT = ['-l', '-i', '-l -i']
  .map((flags) => `"\${SHELL:-sh}" ${flags} -c ${shellWord(`sh -c ${shellWord(FIND)}`)} </dev/null 2>/dev/null`)
  .join('; ')

/** Why `belfry` did not start there, as the person's own shell sees it. Undefined if that cannot be asked. */
export async function lookAround(way: Way): Promise<LinkFault | undefined> {
  const answer = await way.ask(`${FIND}; ${SCRIPT}`, AbortSignal.timeout(LOOK_WITHIN_MS)).catch(() => undefined)
  if (!answer?.stdout.includes('found-node=')) return undefined
  const found = (name: string) =>
    [...answer.stdout.matchAll(new RegExp(`^found-${name}=(/.{1,1000}|yes)$`, 'gm'))].at(-1)?.[1]
  const [node, belfry, needsNode] = [found('node'), found('belfry'), found('script')]
  if (!node && (!belfry || needsNode)) return faults.noNode('noNode')
  if (!belfry) return faults.notInstalled()
  const words = [...(needsNode && node ? [node] : []), belfry, 'relay']
  return faults.notOnPath('notOnPath', way.commandFor(words.map(printable)))
}
