import { escalated, listRequests } from '../../e2e/requests/support'
import { summarize } from '../support/stats'
import type { Row, Stage } from './stage'
import { goTo, median, timed, timeInPage, until } from './timing'

export async function tellRows({ belfry, agent, inputs, chars, page, cli }: Stage): Promise<Row[]> {
  const toModel: number[] = []
  const telling = (tell: (text: string) => Promise<number>) =>
    median(async () => {
      const ms = await tell(inputs.words(chars))
      await agent.turnEnd()
      return ms
    })
  const apiMs = await telling((text) => {
    const toldAt = performance.now()
    agent.add([() => void toModel.push(performance.now() - toldAt), { text: 'Noted.' }])
    return timed(() => belfry.api('agents.tell', { session: agent.id, text }))
  })
  const cliMs = await telling((text) => timed(() => cli('tell', agent.id, text)))
  await goTo(page, `page=sessions&session=${agent.id}`, `$('.follow-up')`)
  const pageMs = await telling(async (text) => {
    await page.locator('.follow-up textarea').fill(text)
    return timeInPage(page, `$('.follow-up button').click()`, `$('.follow-up textarea').value === ''`)
  })
  return [
    ['Tell: until the model is asked', 'plugin', summarize(toModel).p50],
    ['Tell', 'command line', cliMs],
    ['Tell', 'API', apiMs],
    ['Tell', 'dashboard', pageMs],
  ]
}

/** Every agent has a request open. Each is rejected, so nothing runs, and its agent then asks for something else. */
export async function requestRows({ belfry, agents, inputs, chars, page, cli, timeApi }: Stage): Promise<Row[]> {
  const askedAt = new Map<string, number>()
  const addRequest = (agent: (typeof agents)[number]) =>
    agent.add([() => void askedAt.set(agent.id, performance.now()), escalated(inputs.command(chars))])
  const allOpen = () =>
    until('every request', async () => {
      const open = (await listRequests(belfry)).filter(({ ending }) => !ending)
      return open.length === agents.length && open
    })
  for (const agent of agents) {
    addRequest(agent)
    await agent.send()
  }
  await goTo(page, 'page=sessions', `$('.request')`)

  const [toModel, toHub]: [number[], number[]] = [[], []]
  const rejecting = (reject: (id: string) => Promise<number>) =>
    median(async () => {
      const [oldest] = await allOpen()
      addRequest(agents.find(({ id }) => id === oldest!.session)!)
      return reject(oldest!.id)
    })
  const apiMs = await rejecting(async (id) => {
    const answeredAt = performance.now()
    const { session } = await belfry.api('requests.answer', { id, answer: { kind: 'reject' } })
    const ms = performance.now() - answeredAt
    await allOpen()
    toModel.push(askedAt.get(session)! - answeredAt)
    toHub.push(performance.now() - askedAt.get(session)!)
    return ms
  })
  const cliMs = await rejecting((id) => timed(() => cli('reject', id)))
  const FIRST_REJECT = `$$('.request:not([data-over]) button').find(({ textContent }) => textContent === 'Reject')`
  const pageMs = await rejecting(async (id) => {
    const { text } = (await listRequests(belfry)).find((one) => one.id === id)!
    const isFirst = `$('.request:not([data-over]) pre')?.textContent === ${JSON.stringify(text)}`
    // A button takes no press until it has stood still for a while.
    await timeInPage(page, '', `${isFirst} && ${FIRST_REJECT}.ariaDisabled !== 'true'`)
    return timeInPage(page, `${FIRST_REJECT}.click()`, `!(${isFirst})`)
  })
  await allOpen()
  return [
    ['Requests: asking, until it is listed', 'plugin', summarize(toHub).p50],
    ['Requests: answer, until the model is asked', 'plugin', summarize(toModel).p50],
    ['Requests: list', 'API', await timeApi('requests.list')],
    ['Requests: answer', 'command line', cliMs],
    ['Requests: answer', 'API', apiMs],
    ['Requests: answer', 'dashboard', pageMs],
  ]
}
