import { fileURLToPath } from 'node:url'
import { createBelfry } from '../../e2e/support/belfry'
import { LOOPBACK_ONLY_FLAGS } from '../../e2e/support/browser'
import { startDesktop } from '../../e2e/support/desktop'
import { createDsh } from '../../e2e/support/dsh'
import { addElectron } from '../../e2e/support/electron'
import { postJson } from '../../e2e/support/http'
import { startProcess } from '../../e2e/support/process'
import type { Scratch } from '../../e2e/support/scratch'

/** Resolves, in the page, with the time at which the first frame that has this text in a request has been drawn. */
export const whenRequestShown = (text: string) => `new Promise((resolve) => {
  const isShown = () => [...document.querySelectorAll('.request')].some((card) => card.textContent.includes('${text}'))
  const look = () => (isShown() ? setTimeout(() => resolve(Date.now())) : requestAnimationFrame(look))
  requestAnimationFrame(look)
})`

/** The real tray app on a virtual desktop, with a way to work its tray and windows. */
export async function startProbedApp(scratch: Scratch) {
  await startDesktop(scratch)
  const belfry = createBelfry(scratch)
  const dsh = await createDsh(scratch)
  const electron = startProcess(scratch, (await addElectron(scratch)).executable, [
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ...LOOPBACK_ONLY_FLAGS,
    fileURLToPath(new URL('../dashboard/probe.mjs', import.meta.url)),
    '--hidden',
  ])
  const [, url = ''] = await electron.waitForOutput(/Probe: (\S+)\s/)
  await belfry.ready()
  const probe = async <Value = number>(command: string, argument?: string): Promise<Value> =>
    (await (await postJson(url, { command, argument })).json()).result
  return { belfry, dsh, probe }
}
