import { expect, test } from '../support/test'

test('parts of a page share a request, and a hidden page catches up only when shown', async ({ belfry, page }) => {
  const check = (id: string) => ({ id, kind: 'file', path: belfry.home })
  await belfry.writeChecks([check('arm')])
  await belfry.serve()

  const asked: string[] = []
  const waiting = new Map<number, string>()
  const doubled: string[] = []
  let heartbeats = 0
  page.on('websocket', (socket) => {
    socket.on('framesent', ({ payload }) => {
      const { type, id, method, params } = JSON.parse(String(payload))
      if (type === 'cancel') waiting.delete(id)
      if (type !== 'call' || method === 'app.watching') return
      const request = JSON.stringify([method, params])
      if ([...waiting.values()].includes(request)) doubled.push(method)
      waiting.set(id, request)
      asked.push(method)
    })
    socket.on('framereceived', ({ payload }) => {
      const { type, id, topics } = JSON.parse(String(payload))
      if (type === 'reply') waiting.delete(id)
      if (topics?.length === 0) heartbeats++
    })
  })
  const setHidden = (hidden: boolean) =>
    page.evaluate((value) => {
      Object.defineProperty(document, 'hidden', { value, configurable: true })
      document.dispatchEvent(new Event('visibilitychange', { bubbles: true }))
    }, hidden)
  const nextHeartbeat = () => expect.poll(() => heartbeats).toBeGreaterThan(heartbeats)
  const row = (id: string) => page.getByRole('main').getByText(id, { exact: true })

  // Both the sidebar and this page show the checks.
  await page.goto(`${await belfry.signInUrl()}&page=checks`)
  await expect(row('arm')).toBeVisible()
  await page.evaluate(() => dispatchEvent(new Event('offline')))

  await setHidden(true)
  await nextHeartbeat()
  asked.length = 0
  await belfry.writeChecks([check('arm'), check('wheel')])
  await expect.poll(async () => (await belfry.status()).checks.map(({ id }) => id)).toContain('wheel')
  await nextHeartbeat()
  expect(asked).toEqual([])

  await setHidden(false)
  await expect(row('wheel')).toBeVisible()
  expect(doubled).toEqual([])
})

test('a search goes on through empty pages, and a refusal stays while it is asked again', async ({ belfry, page }) => {
  await belfry.serve()
  const cursors: (string | undefined)[] = []
  const held: (() => void)[] = []
  let change = () => {}
  await page.routeWebSocket(/./, (socket) => {
    const hub = socket.connectToServer()
    const send = (frame: object) => socket.send(JSON.stringify(frame))
    change = () => send({ type: 'changed', topics: ['alerts'] })
    socket.onMessage((text) => {
      const { id, method, params } = JSON.parse(String(text))
      if (method !== 'history.alerts') return hub.send(text)
      const asked = cursors.push(params.cursor)
      if (asked <= 3) send({ type: 'reply', id, result: { items: [], next: asked < 3 ? `page ${asked}` : null } })
      else held.push(() => send({ type: 'reply', id, error: 'History is not available' }))
    })
  })

  await page.goto(`${await belfry.signInUrl()}&page=alerts`)
  await expect.poll(() => cursors).toEqual([undefined, 'page 1', 'page 2'])

  await page.getByRole('button', { name: 'Show latest' }).click()
  await expect.poll(() => held.length).toBe(1)
  held[0]!()
  await expect(page.getByRole('alert')).toHaveText(/History is not available/)
  change()
  await expect.poll(() => held.length).toBe(2)
  expect(await page.getByRole('alert').innerText()).toContain('History is not available')
  expect(cursors.slice(3)).toEqual([undefined, undefined])
})
