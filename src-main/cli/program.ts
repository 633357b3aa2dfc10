import { Command, InvalidArgumentError } from 'commander'
import { cliMessages } from '#shared/messages/cli'
import { helpMessages } from '#shared/messages/cli-help'
import { serviceMessages } from '#shared/messages/service'
import { stopMessages } from '#shared/messages/stops'
import { reportMessages } from '#shared/messages/report'
import { requestCliMessages } from '#shared/messages/requests-cli'
import { VERSION } from '#shared/version'
import type { CliContext } from './cli-context'

/** Each command's code is imported when it runs, so that none pays for the others at start-up. */
const collect = (value: string, earlier: string[] = []) => [...earlier, value]

export function createProgram(context: CliContext): Command {
  const t = helpMessages[context.language]

  function parsePort(text: string): number {
    if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text)
    throw new InvalidArgumentError(cliMessages[context.language].badPort)
  }

  const program = new Command('belfry')
    .description(t.belfry)
    .version(VERSION)
    .helpCommand(true)
    .addHelpText('after', t.files(context.paths.home))
  const command = (name: string, description: string) => program.command(name).description(description)

  command('serve', t.serve)
    .option('--port <number>', t.port, parsePort)
    .action(async (options) => (await import('./commands/serve')).serve(context, options))
  command('status', t.status)
    .option('--json', t.json)
    .action(async (options) => (await import('./commands/status')).status(context, options))
  const reporting = reportMessages[context.language].help
  command('report', reporting.report)
    .option('--since <time>', reporting.since, '12h')
    .option('--until <time>', reporting.until)
    .option('--json', t.json)
    .action(async (options) => (await import('./commands/report')).report(context, options))
  command('open', t.open)
    .option('--print', t.print)
    .action(async (options) => (await import('./commands/open')).open(context, options))
  command('quit', t.quit).action(async () => (await import('./commands/quit')).quit(context))

  command('check', t.check)
    .argument('[file]', t.checkFile)
    .option('--id <id>', t.checkId)
    .option('--json', t.json)
    .action(async (file, options) => (await import('./commands/check')).check(context, file, options))
  command('trust', t.trust)
    .argument('[folder]', t.trustFolder)
    .option('--data <file>', t.trustData, collect)
    .option('--not-data <file>', t.trustNotData, collect)
    .action(async (folder, options) => (await import('./commands/trust')).trust(context, folder, options))

  const answering = requestCliMessages[context.language].help
  for (const decision of ['allow', 'reject'] as const) {
    command(decision, answering[decision])
      .argument('[request]', answering.request)
      .action(async (id) => (await import('./commands/requests')).decide(context, decision, id))
  }
  command('answer', answering.answer)
    .usage('[request] <text...>')
    .argument('<text...>', answering.answerText)
    .action(async (words) => (await import('./commands/requests')).answer(context, words))
  command('tell', answering.tell)
    .usage('[session] <text>')
    .argument('<text...>', answering.tellText)
    .action(async (words) => (await import('./commands/requests')).tell(context, words))

  command('ack', t.ack)
    .argument('[alert]', t.alertId)
    .action(async (id) => (await import('./commands/alerts')).acknowledge(context, id))
  command('snooze', t.snooze)
    .argument('[alert]', t.alertId)
    .option('--minutes <number>', t.minutes, '60')
    .action(async (id, options) => (await import('./commands/alerts')).snooze(context, id, options))
  command('channel', t.channel)
    .command('test')
    .description(t.channelTest)
    .argument('[channel]', t.channelId)
    .action(async (id) => (await import('./commands/channel')).testChannels(context, id))
  command('rules', t.rules)
    .command('test')
    .description(t.rulesTest)
    .argument('<command...>', t.rulesCommand)
    .option('--tool <name>', t.rulesTool)
    .option('--cwd <folder>', t.rulesFolder)
    .option('--json', t.json)
    .action(async (words, options) => (await import('./commands/rules')).testRules(context, words, options))

  for (const action of ['pause', 'resume', 'stop'] as const) {
    command(action, t[action])
      .argument('[session]', t.session)
      .option('--all', t.all)
      .action(async (id, options) => (await import('./commands/agents')).commandAgents(context, action, id, options))
  }

  const { help } = stopMessages[context.language]
  command('halt', help.halt)
    .argument('[interlock]', help.interlock)
    .option('--by-hand', help.byHand)
    .action(async (id, options) => (await import('./commands/halt')).halt(context, id, options))

  const serving = serviceMessages[context.language].help
  command('relay', serving.relay).action(async () => (await import('./commands/relay')).relay(context))
  const service = command('service', serving.service)
  service
    .command('install')
    .description(serving.install)
    .action(async () => (await import('./commands/service')).installService(context))
  service
    .command('remove')
    .description(serving.remove)
    .action(async () => (await import('./commands/service')).removeService(context))

  const plugin = command('plugin', t.plugin)
  plugin
    .command('install')
    .description(t.pluginInstall)
    .option('--profile <name>', t.profile)
    .option('--watch-only', t.watchOnly)
    .action(async (options) => (await import('./commands/plugin')).installPlugin(context, options))
  plugin
    .command('remove')
    .description(t.pluginRemove)
    .option('--profile <name>', t.profile)
    .action(async (options) => (await import('./commands/plugin')).removePlugin(context, options))
  command('import', t.import)
    .argument('[folder]', t.importFolder)
    .option('--yes', t.importYes)
    .action(async (folder, options) => (await import('./commands/import')).importEarlier(context, folder, options))
  command('doctor', t.doctor)
    .option('--json', t.json)
    .action(async (options) => (await import('./commands/doctor')).doctor(context, options))
  command('demo', t.demo)
    .option('--port <number>', t.demoPort, parsePort)
    .option('--print', t.print)
    .action(async (options) => (await import('./commands/demo')).demo(context, options))

  return program
}
