import { isAbsolute } from 'node:path'
import type { CheckProblem, WorkspaceView } from '#shared/api/checks'
import type { Params } from '#shared/api/methods'
import { differsOnlyInData } from '#shared/checks/trust'
import type { Problem } from '#shared/input/problem'
import { checkFileMessages } from '#shared/messages/checks-file'
import { onFileSaved } from '#shared/node/live-file'
import { reportCaught } from '#shared/signal'
import type { CoreContext } from '../../kernel/context'
import { logLoad } from '../../kernel/log'
import type { Plan } from '../file/plan'
import { adoptHelpers, approve, storeTrust } from './approve'
import type { ReviewOptions } from './compare'
import { removeUnneeded } from './kept-files'
import { openRequests } from './requests'
import { placeOf, plansAsTrusted } from './review'
import type { Place } from './review'
import { readTrust, saveTrust, trustFileIn } from './trust-file'
import type { TrustedWorkspace } from './trust-file'
import { openWorkspace } from './workspace'
import type { Workspace } from './workspace'

/** Anyone with the link token can name a folder. Beyond this many, the one that was named longest ago is dropped. */
const MAX_UNTRUSTED_WORKSPACES = 32

export interface Workspaces {
  note(folder: string, checksFile: string): void
  views(): WorkspaceView[]
  /** A file that the user never trusted is not their concern, so its mistakes come only with `untrustedToo`. */
  problems(untrustedToo: boolean): CheckProblem[]
  trust(answer: Params<'checks.trust'>): Promise<void>
  remove(folder: string): Promise<void>
  setEnabled(plan: Plan, enabled: boolean): Promise<void>
  stillTrusted(plan: Plan): Promise<boolean>
  /** Reads the trust file and every workspace again. */
  reload(): void
  close(): void
}

export function openWorkspaces(
  { paths, log }: Pick<CoreContext, 'paths' | 'log'>,
  options: () => ReviewOptions,
  onPlans: (folder: string, plans: Plan[]) => void,
): Workspaces {
  const byFolder = new Map<string, Workspace>()
  const userFile = placeOf(paths.home, paths.checks)
  const t = () => checkFileMessages[options().language]
  const requests = openRequests(paths.home)
  let trustProblem: Problem | undefined
  let hasStarted = false

  /** One that is not reviewed yet keeps its place if it had one. */
  function saveRequests() {
    const waits = ({ record, review, place }: Workspace) =>
      !record && (review ? review.view.checks.length > 0 : requests.before.some(({ file }) => file === place.file))
    requests.save([...byFolder.values()].filter(waits).map(({ place }) => place))
  }

  function drop(folder: string) {
    byFolder.get(folder)?.close()
    if (!byFolder.delete(folder)) return
    onPlans(folder, [])
    saveRequests()
  }

  function open({ folder, file }: Place): Workspace {
    const existing = byFolder.get(folder)
    if (existing?.place.file === file) return existing
    drop(folder)
    const workspace = openWorkspace({ folder, file }, options, (review) => {
      const [{ plans, problems }, { record }] = [review, workspace]
      if (plans.length || problems.length) logLoad(log, file, problems, 'workspace')
      onPlans(folder, plans)
      saveRequests()
      if (!record) return
      adoptHelpers(paths.home, record, review, options().language).catch((error) => reportCaught('saving trust', error))
    })
    byFolder.set(folder, workspace)
    void workspace.refresh()
    return workspace
  }

  function reload() {
    const { workspaces, problem } = readTrust(paths.home, options().language)
    trustProblem = problem
    for (const record of workspaces) {
      if (!open(record).review) onPlans(record.folder, plansAsTrusted(record, options()))
    }
    for (const [folder, workspace] of byFolder) {
      const record = workspaces.find((trusted) => trusted.folder === folder)
      if (workspace.record && !record) drop(folder)
      else void Object.assign(workspace, { record }).refresh()
    }
    onPlans(trustFileIn(paths.home), [])
    if (hasStarted) return
    hasStarted = true
    for (const place of requests.before.slice(-MAX_UNTRUSTED_WORKSPACES)) if (!byFolder.has(place.folder)) open(place)
    void removeUnneeded(paths.home)
  }

  function find(folder: string): Workspace {
    const workspace = byFolder.get(folder) ?? byFolder.get(placeOf(folder, '.').folder)
    if (!workspace) throw new Error(t().noWorkspace(folder))
    return workspace
  }

  async function save(workspace: Workspace, record: TrustedWorkspace) {
    await storeTrust(paths.home, record, options().language)
    await Object.assign(workspace, { record }).refresh()
  }

  const stopWatching = onFileSaved(trustFileIn(paths.home), reload)
  return {
    note(sessionFolder, checksFile) {
      if (!isAbsolute(sessionFolder) || `${sessionFolder}${checksFile}`.includes('\0')) return
      const place = placeOf(sessionFolder, checksFile)
      const isUserFile = place.file === paths.checks || place.folder === userFile.folder
      // A session cannot point a trusted workspace at another file, which would end its checks.
      if (isUserFile || byFolder.get(place.folder)?.record) return
      const workspace = open(place)
      byFolder.delete(place.folder)
      byFolder.set(place.folder, workspace)
      const untrusted = [...byFolder.values()].filter((other) => !other.record)
      for (const oldest of untrusted.slice(0, -MAX_UNTRUSTED_WORKSPACES)) drop(oldest.place.folder)
    },
    views() {
      for (const workspace of byFolder.values()) workspace.refreshIfWaiting()
      return [...byFolder.values()]
        .flatMap(({ record, review }) =>
          review && (record || review.view.checks.length || review.problems.length) ? review.view : [],
        )
        .sort((a, b) => a.folder.localeCompare(b.folder))
    },
    problems: (untrustedToo) => [
      ...(trustProblem ? [trustProblem] : []),
      ...[...byFolder].flatMap(([workspace, { record, review }]) =>
        review && (record || untrustedToo) ? review.problems.map((problem) => ({ ...problem, workspace })) : [],
      ),
    ],
    async trust({ folder, digest, files = [], data }) {
      const workspace = find(folder)
      const review = await workspace.refresh()
      const { view } = review
      const marked = data ?? view.files.filter(({ state }) => state === 'data').map(({ path }) => path)
      const isAsShown = view.digest === digest || differsOnlyInData({ codeDigest: digest, files }, view, marked)
      if (!isAsShown) throw new Error(t().changedMeanwhile)
      await save(workspace, await approve(review, workspace.record, marked, options()))
    },
    async remove(folder) {
      const { place, record } = find(folder)
      if (record) saveTrust(paths.home, place.folder, undefined, options().language)
      drop(place.folder)
      await removeUnneeded(paths.home)
    },
    async setEnabled({ folder, id, written }, enabled) {
      const workspace = find(folder)
      const { record } = workspace
      if (!record) throw new Error(t().trustFirst)
      if (enabled && written.enabled === false) throw new Error(t().disabledInFile)
      const others = record.disabled.filter((other) => other !== id)
      await save(workspace, { ...record, disabled: enabled ? others : [...others, id] })
    },
    stillTrusted: async ({ folder, id, written }) => (await byFolder.get(folder)?.stillTrusted(id, written)) ?? false,
    reload,
    close() {
      stopWatching()
      for (const workspace of byFolder.values()) workspace.close()
    },
  }
}
