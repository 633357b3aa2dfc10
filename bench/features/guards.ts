import { bash } from '../../e2e/support/scripts'
import type { Row, Stage } from './stage'
import { goTo, MANY, median, timed, timeInPage } from './timing'

const ON_CHECKS = ['page=checks', `$('.interlock')`] as const

/** Every command is new, and is refused for its last program, so that all of it is read and none of it runs. */
export async function ruleRows({
  inputs,
  chars,
  forbidden,
  belfry,
  page,
  model,
  cli,
  timeStep,
}: Stage): Promise<Row[]> {
  const command = () => `${inputs.command(chars)}; ${forbidden}`
  const mustRefuse = (said: unknown) => {
    if (!/rule-\d+/.test(JSON.stringify(said))) throw new Error(`No rule refused it: ${JSON.stringify(said)}`)
  }
  const stepMs = await timeStep(() => bash(command()))
  mustRefuse(model.toolResults().at(-1))
  const cliMs = await median(() => timed(() => cli('rules', 'test', command()).then(mustRefuse)))
  const question = { rule: { id: 'new', programs: ['newctl'], unless: ['robot'] }, tool: 'bash', folder: '' }
  const judge = () => belfry.api('interlocks.judge', { ...question, command: command() }).then(mustRefuse)
  const apiMs = await median(() => timed(judge), MANY)

  await goTo(page, ...ON_CHECKS)
  await page.getByRole('button', { name: 'Edit interlock arm-0', exact: true }).click()
  const box = page.getByRole('textbox', { name: 'Try a command' })
  const pageMs = await median(async () => {
    const paste = `document.execCommand('insertText', false, ${JSON.stringify(command().replaceAll('\n', '; '))})`
    await box.fill('true')
    await timeInPage(page, '', `$('dialog output.interlock-result [data-tone=ok]')`)
    await box.selectText()
    return timeInPage(page, paste, `$('dialog output.interlock-result [data-tone=warning]')`)
  })
  await page.keyboard.press('Escape')
  return [
    ['Rules: a step that is refused', 'plugin', stepMs],
    ['Rules: test a command', 'command line', cliMs],
    ['Rules: test a command', 'API', apiMs],
    ['Rules: test a command', 'dashboard', pageMs],
  ]
}

export async function haltRows({ belfry, robot, devices, page, cli }: Stage): Promise<Row[]> {
  const stopping = (count: number, sample: () => Promise<number>) =>
    median(async () => {
      const before = robot.orders.length
      const ms = await sample()
      if (robot.orders.length !== before + count) throw new Error(`Not ${count} stops reached the robot`)
      return ms
    })
  await goTo(page, ...ON_CHECKS)
  async function press() {
    await timeInPage(page, `$('.toast button')?.click()`, `!$('.toast')`)
    return timeInPage(page, `$$('.interlock button[aria-label^=Stop]').at(-1).click()`, `$('.toast[role=status]')`)
  }
  return [
    ['Halt: all devices', 'command line', await stopping(devices, () => timed(() => cli('halt')))],
    ['Halt: all devices', 'API', await stopping(devices, () => timed(() => belfry.api('devices.halt')))],
    ['Halt: one device', 'dashboard', await stopping(1, press)],
  ]
}
