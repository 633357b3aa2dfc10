import type { Duplex } from 'node:stream'
import type { SignInGuard, SignInLink, Summary } from '#shared/api/app'
import type { MethodName, Topic } from '#shared/api/methods'
import { messageOf } from '#shared/errors'
import type { Language } from '#shared/messages/define'
import { readHubFile } from '#shared/node/hub-file'
import { homePaths } from '#shared/node/paths'
import { callGuarded } from '#shared/signal'
import type { Dispose, Subscribe } from '#shared/signal'
import { VERSION } from '#shared/version'
import { createCredentials } from '../hub/credentials'
import { createDispatch } from '../hub/dispatch'
import { lazyRoute } from '../hub/http-route'
import { lockHome } from '../hub/lock'
import { publishHub } from '../hub/publish'
import { startHubServer } from '../hub/server'
import { createSignIns } from '../hub/sign-in'
import { setupHandlers } from '../setup'
import { appHandlers, settingsHandlers } from './app-handlers'
import { forwardWith, withOtherComputers } from './everywhere'
import { interlockHandlers } from './interlock-editing'
import { inCallersLanguage } from './in-language'
import { ownSide } from './own-side'
import { createChangeFeed } from '../kernel/change-feed'
import type { CoreContext, Desktop } from '../kernel/context'
import { startServices } from './services'
import type { Services } from './services'
import { openSettings } from '../kernel/settings-store'
import { linkFor, signInLink, tellCodeCameTwice } from './sign-in-links'
import type { LinkWish } from './sign-in-links'
import { summarize } from './status'
import { createViewers } from '../kernel/viewers'
import { ensureWritableHome } from '../kernel/writable-home'
import { startClock } from '../kernel/clock'
import { catchEverything, logLoad, openLog } from '../kernel/log'
import type { Log } from '../kernel/log'

export interface CoreOptions {
  home: string
  systemLanguage: Language
  /** In place of the one in the settings. */
  port?: number
  desktop?: Desktop
  demo?: boolean
  /** The user asked the app to end. */
  quit(): void
}

export interface Core {
  url: string
  context: CoreContext
  services: Services
  onChanges: Subscribe<Topic[]>
  /** Of every computer. */
  summary(): Summary
  /** The dashboard's address with a new single-use code. */
  signInLink(guard: SignInGuard): SignInLink
  callAsUser(method: MethodName, params: unknown, computer?: string | null): Promise<unknown>
  close(): Promise<void>
}

/** All of Belfry but the desktop. Throws `HubRunningError` when this home has a hub already. */
export async function startCore(options: CoreOptions): Promise<Core> {
  ensureWritableHome(options.home)
  const unlock = lockHome(options.home)
  const log = openLog(homePaths(options.home).log)
  const stopCatching = catchEverything(log)
  log.write(
    'app',
    `Belfry ${VERSION} is starting ${options.desktop ? 'in the tray' : 'with no desktop'}, as process ${process.pid}`,
  )

  async function end(why: string) {
    log.write('app', why)
    await log.close()
    stopCatching()
    unlock()
  }

  try {
    const core = await startParts(options, log)
    return { ...core, close: () => core.close().finally(() => end('Belfry has quit')) }
  } catch (error) {
    await end(`Belfry could not start: ${messageOf(error)}`)
    throw error
  }
}

async function startParts(options: CoreOptions, log: Log): Promise<Core> {
  const { home, systemLanguage, port, desktop, demo = false, quit } = options
  const paths = homePaths(home)
  const settings = openSettings(paths.config, systemLanguage)
  const { changed, onChanges } = createChangeFeed()
  const clock = startClock()
  const viewers = createViewers()
  const context: CoreContext = {
    paths,
    settings,
    clock,
    log,
    desktop,
    changed,
    isWatched: viewers.isWatched,
    unwatchedSince: viewers.unwatchedSince,
  }
  const logSettings = () => logLoad(log, paths.config, settings.problems)
  logSettings()
  settings.onChange(logSettings)
  settings.onChange(() => changed('settings'))
  clock.onWake(({ from }) => log.write('clock', `Awake again; asleep or frozen since ${new Date(from).toISOString()}`))
  // Today's cost now begins at another midnight.
  clock.onZoneChange(() => (['activity', 'history'] as const).forEach(changed))
  clock.onZoneChange(() => log.write('clock', `The time zone has changed; it is now ${new Date().toTimeString()}`))

  const services = await startServices(context)
  const credentials = createCredentials(home, readHubFile(paths.hub)?.token)
  const signIns = createSignIns({ credentials, onCameTwice: () => tellCodeCameTwice(context) })
  const wishedLink = (wish: LinkWish): Promise<SignInLink> => linkFor(signIns, hub, wish)
  const handlers = {
    ...appHandlers(context, services, { demo, viewers, signInLink: wishedLink, signInStage: signIns.stageOf, quit }),
    ...settingsHandlers(context),
    ...interlockHandlers(context),
    ...setupHandlers(context, () => services.activity.sessions().map(({ cwd }) => cwd)),
    ...services.activity.handlers,
    ...services.alerts.handlers,
    ...services.checks.handlers,
    ...services.computers.handlers,
    ...services.devices.handlers,
    ...services.history.handlers,
    ...services.link.handlers,
    ...services.phone.handlers,
    ...services.reports.handlers,
    ...services.requests.handlers,
  }
  const routes = {
    '/sandbox-monitor/api': lazyRoute(async () =>
      (await import('../activity/monitor/route')).monitorRoute(context, services.activity),
    ),
    '/metrics': lazyRoute(async () => (await import('../metrics')).metricsRoute(context, services)),
  }
  const { computers } = services
  const own = inCallersLanguage(handlers)
  const dispatch = createDispatch(withOtherComputers(own, computers), context, forwardWith(computers))
  const side = ownSide(context, services, createDispatch(own, context), onChanges)
  const acceptRelay = (socket: Duplex) =>
    callGuarded('taking a relay', () => computers.viewers.accept(socket, side), undefined)
  const callAsUser: Core['callAsUser'] = (method, params, computer) =>
    dispatch(method, params, { access: 'user', computer, signal: new AbortController().signal })
  services.phone.connect({ callAsUser, onChanges })
  const { link } = services
  async function stopParts() {
    settings.close()
    clock.close()
    await services.close()
  }
  const offered = { credentials, signIns, dispatch, routes, onChanges, link, acceptRelay }
  const hub = await startHubServer(port ?? settings.current.port, offered).catch(async (error: unknown) => {
    await stopParts()
    throw error
  })
  let stopPublishing: Dispose | undefined
  function close() {
    stopPublishing?.()
    return stopParts().finally(hub.close)
  }

  try {
    stopPublishing = publishHub(
      paths.hub,
      { url: hub.url, token: credentials.linkToken, publicKey: hub.publicKey },
      log,
    )
  } catch (error) {
    // Nobody could find this hub, and it would keep another from starting.
    await close()
    throw error
  }

  return {
    url: hub.url,
    context,
    services,
    onChanges,
    summary: () => computers.withOthers(summarize(context, services)),
    signInLink: (guard) => signInLink(signIns, hub.url, guard),
    callAsUser,
    close,
  }
}
