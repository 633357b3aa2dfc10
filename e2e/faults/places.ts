import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { ElectronApplication, Page } from '@playwright/test'
import { connectAsPlugin } from '../history/link-client'
import type { Belfry } from '../support/belfry'
import type { Model } from '../support/model'
import { expect } from '../support/test'
import { PROMPT } from './planted'

/** Every string in a value, as it is before JSON escapes it. */
export const textOf = (value: unknown): string =>
  value && typeof value === 'object' ? Object.entries(value).flat().map(textOf).join('\n') : String(value)

const WRITTEN = ['config.json', 'runtime-checks.json']
/** They must work in place of the user's files, so they hold what those hold. */
export const KEPT_COPIES = WRITTEN.map((name) => join('last-good', name))

/** The files in Belfry's folder by name, less the two that the user wrote and their copies. */
export function storedFiles({ home }: Belfry): Record<string, string> {
  const names = readdirSync(home, { recursive: true, encoding: 'utf8' }).filter(
    (name) =>
      ![...WRITTEN, ...KEPT_COPIES].includes(name) && statSync(join(home, name), { throwIfNoEntry: false })?.isFile(),
  )
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(home, name), 'utf8')]))
}

/** Pushes, notices, the system prompt, and the results of the calls whose id starts with `belfry-`. */
export function toldToModel(model: Model): string {
  const { messages } = model.steps().at(-1)!
  return messages
    .filter(({ role, content, tool_call_id }) =>
      role === 'tool' ? tool_call_id!.startsWith('belfry-') : role !== 'assistant' && content !== PROMPT,
    )
    .map(({ content }) => content)
    .join('\n')
}

export async function getWithLinkToken(belfry: Belfry, path: string): Promise<string> {
  const { url, token } = await belfry.hub()
  return (await fetch(url + path, { headers: { authorization: `Bearer ${token}` } })).text()
}

/** What the link socket tells a client that watches a folder and has its checks run. */
export async function linkFrames(belfry: Belfry, folder: string): Promise<string> {
  const { socket } = await connectAsPlugin(belfry, undefined, { spool: false })
  let frames = ''
  socket.on('message', (data) => (frames += `${data}\n`))
  socket.send(JSON.stringify({ type: 'watch', folders: [{ folder, checksFile: 'runtime-checks.json' }] }))
  socket.send(JSON.stringify({ type: 'run-checks', id: 1, folder }))
  await expect.poll(() => frames).toContain('checks-ran')
  socket.close()
  return frames
}

/** A native menu cannot be read from the screen, so this keeps what the tray is given. */
export async function watchTray(app: ElectronApplication): Promise<() => Promise<string>> {
  await app.evaluate(({ Tray }) => {
    const { setContextMenu, setToolTip } = Tray.prototype
    const shown: string[] = ((globalThis as any).trayText = [])
    Tray.prototype.setContextMenu = function (menu) {
      shown.push(...menu!.items.map(({ label }) => label))
      setContextMenu.call(this, menu)
    }
    Tray.prototype.setToolTip = function (tip) {
      shown.push(tip)
      setToolTip.call(this, tip)
    }
  })
  return () => app.evaluate(() => (globalThis as any).trayText.join(' | '))
}

/** The page's source and what its fields hold, once it shows this text. */
export async function sourceShowing(page: Page, text: string): Promise<string> {
  await expect(page.locator('body')).toContainText(text)
  await expect(page.locator('#planted')).toHaveCount(0)
  const typed = await page.locator('input, textarea').evaluateAll((fields) => fields.map((field: any) => field.value))
  return [await page.content(), ...typed].join('\n')
}
