import { isDeepStrictEqual } from 'node:util'
import type { CheckDetail, CheckProblem, checksApi, CheckView } from '#shared/api/checks'
import type { Handlers } from '#shared/api/method'
import type { CheckStatus } from '#shared/checks/status'
import { savePrivateCopy } from '#shared/node/write-file'
import { createSignal } from '#shared/signal'
import type { Signal, Subscribe } from '#shared/signal'
import type { CoreContext } from '../kernel/context'
import { logLoad } from '../kernel/log'
import type { Renaming } from './editing'
import { ownChecksFile } from './file/entries'
import { loadChecks } from './file/load'
import type { LoadedChecks } from './file/load'
import type { Plan } from './file/plan'
import { createHandlers } from './handlers'
import { logChanges } from './log-changes'
import { createDrivers } from './run/drivers'
import { createScheduler } from './schedule/scheduler'
import { toStatus } from './schedule/view'
import { createTrials } from './trials'
import { openWorkspaces } from './workspaces'
import { followOwnPrograms } from './workspaces/own-programs'
import type { OwnProgram } from './workspaces/own-programs'

export interface Checks {
  list(): CheckView[]
  /** The same, cut down to what the link token may read. */
  statuses(): CheckStatus[]
  /** As the Checks page shows them. */
  details(): CheckDetail[]
  status(key: string): CheckStatus | undefined
  /** After every run. */
  onResult: Subscribe<CheckView>
  /** A check appeared, or changed without a run: it went stale, was disabled or edited, or lost its trust. */
  onChange: Subscribe<CheckView>
  /** With the key of a check that is no longer defined. */
  onRemoved: Subscribe<string>
  /** The dashboard gave a check a new key. It comes before the old one is removed and the new one appears. */
  onRenamed: Subscribe<Renaming>
  /** Mistakes in the user's file and in those of trusted workspaces. While there are any, not all is known. */
  problems(): CheckProblem[]
  onProblems: Subscribe
  /** The code that the user's own checks run, as far as their account can change it. */
  ownPrograms(): OwnProgram[]
  /** A session works in this folder. Its checks file, if it has one, waits for trust. */
  noteWorkspace(folder: string, checksFile: string): void
  /** Runs these now and resolves when their statuses are new. Untrusted checks do not run, and runs are rationed. */
  run(keys: string[]): Promise<void>
  handlers: Handlers<typeof checksApi>
  close(): Promise<void>
}

export function startChecks(context: CoreContext): Checks {
  const { paths, settings, log } = context
  const signals = {
    result: createSignal<CheckView>(),
    change: createSignal<CheckView>(),
    removed: createSignal<string>(),
    renamed: createSignal<Renaming>(),
    problems: createSignal(),
  }
  logChanges({ onResult: signals.result.on, onChange: signals.change.on, onRemoved: signals.removed.on }, log)
  const announce =
    <T>(signal: Signal<T>) =>
    (value: T) => {
      context.changed('checks')
      signal.emit(value)
    }

  const drivers = createDrivers(paths.home)
  const options = () => ({
    env: process.env,
    language: settings.language,
    defaultIntervalSeconds: settings.current.plugin.statusIntervalSeconds,
    userEnvironment: drivers.userEnvironment,
  })
  const scheduler = createScheduler({
    drivers,
    language: () => settings.language,
    clock: context.clock,
    stillTrusted: (plan) => workspaces.stillTrusted(plan),
    onResult: announce(signals.result),
    onChange: announce(signals.change),
    onRemoved: announce(signals.removed),
  })
  const workspaces = openWorkspaces(context, options, apply)
  const ownPrograms = followOwnPrograms(drivers.userEnvironment, () => context.changed('checks'))
  const userFile = ownChecksFile(paths.checks, savePrivateCopy)
  let user: LoadedChecks = { plans: [], problems: [] }
  let problems: CheckProblem[] = []
  let loadedWith = options()

  function apply(source: string, plans: Plan[]) {
    const before = problems
    problems = [...user.problems, ...workspaces.problems(false)]
    scheduler.apply(source, plans)
    context.changed('checks')
    if (!isDeepStrictEqual(before, problems)) signals.problems.emit()
  }

  function reloadUserFile() {
    user = loadChecks(userFile, options())
    logLoad(log, paths.checks, user.problems)
    apply(paths.checks, user.plans)
    ownPrograms.update(user.plans)
  }

  function reload() {
    loadedWith = options()
    reloadUserFile()
    workspaces.reload()
  }

  const disposers = [
    userFile.follow(reloadUserFile),
    settings.onChange(() => isDeepStrictEqual(loadedWith, options()) || reload()),
    workspaces.close,
  ]
  reload()
  const trials = createTrials(drivers)
  const handlers = createHandlers({
    paths,
    settings,
    onRenamed: signals.renamed.emit,
    trials,
    scheduler,
    workspaces,
    options,
    userFile,
    reloadUserFile() {
      userFile.noteEdit()
      reloadUserFile()
    },
    userProblems: () => user.problems,
  })

  return {
    list: () => scheduler.all().map((check) => check.view),
    statuses: () => scheduler.all().map((check) => toStatus(check.view)),
    details: () => scheduler.all().map((check) => check.detail()),
    status(key) {
      const check = scheduler.get(key)
      return check && toStatus(check.view)
    },
    onResult: signals.result.on,
    onChange: signals.change.on,
    onRemoved: signals.removed.on,
    onRenamed: signals.renamed.on,
    problems: () => problems,
    onProblems: signals.problems.on,
    ownPrograms: ownPrograms.list,
    noteWorkspace: workspaces.note,
    run: (keys) => scheduler.run(keys, true),
    handlers,
    async close() {
      for (const dispose of disposers) dispose()
      await Promise.all([scheduler.close(), trials.close()])
      await drivers.close()
    },
  }
}
