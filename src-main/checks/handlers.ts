import type { CheckProblem, checksApi, WrittenCheck } from '#shared/api/checks'
import type { Handlers } from '#shared/api/method'
import type { Issue } from '#shared/input/problem'
import { checkFileMessages } from '#shared/messages/checks-file'
import type { LiveFile } from '#shared/node/live-file'
import type { HomePaths } from '#shared/node/paths'
import { editChecksFile } from './file/edit'
import { planCheck } from './file/load'
import type { LoadOptions } from './file/load'
import { validate } from './file/validate'
import { maskWritten, unmaskWritten } from './file/written-secrets'
import type { Scheduler } from './schedule/scheduler'
import { toStatus } from './schedule/view'
import type { Trials } from './trials'
import type { Workspaces } from './workspaces'

interface Parts {
  paths: HomePaths
  userFile: LiveFile
  trials: Trials
  scheduler: Scheduler
  workspaces: Workspaces
  options(): LoadOptions
  userProblems(): CheckProblem[]
  reloadUserFile(): void
}

export function createHandlers(parts: Parts): Handlers<typeof checksApi> {
  const { paths, scheduler, trials, workspaces, options } = parts
  const t = () => checkFileMessages[options().language]

  function find(key: string) {
    const check = scheduler.get(key)
    if (!check) throw new Error(t().noSuchCheck(key))
    return check
  }

  function editor(key?: string) {
    if (key !== undefined && scheduler.get(key)?.plan.source === 'workspace') throw new Error(t().notEditable)
    parts.userFile.refuseIfGone(options().language)
    return editChecksFile(paths.checks, options().language)
  }

  const withSecrets = (draft: WrittenCheck, key: string | undefined): WrittenCheck | Issue[] =>
    key === undefined ? draft : unmaskWritten(draft, editor(key).written(key), options().language)

  function save(key: string | undefined, check: WrittenCheck): Issue[] {
    const issues = editor(key).save(key, check)
    parts.reloadUserFile()
    return issues
  }

  return {
    'checks.list': () => scheduler.all().map((check) => check.detail()),
    'checks.problems': () => ({
      file: paths.checks,
      problems: [...parts.userProblems(), ...workspaces.problems(true)],
    }),
    async 'checks.run'({ keys }, { access }) {
      const enabled = () => scheduler.all().filter((check) => check.plan.enabled)
      const asked = (keys?.map(find) ?? enabled()).map((check) => check.plan.key)
      await scheduler.run(asked, access !== 'user')
      return asked.flatMap((key) => scheduler.get(key) ?? []).map((check) => toStatus(check.view))
    },
    async 'checks.setEnabled'({ key, enabled }) {
      const { plan } = find(key)
      if (plan.source === 'workspace') return workspaces.setEnabled(plan, enabled)
      save(key, { ...editor(key).written(key), enabled: enabled ? undefined : false })
    },
    async 'checks.accept'({ key, token }) {
      if (!(await (key === undefined ? trials : find(key)).accept(token))) throw new Error(t().questionGone)
      // Other checks of the same host wait on the same answer.
      const asking = scheduler.all().filter((check) => check.detail().question?.token === token)
      await Promise.all(asking.map((check) => check.runNow(false)))
    },

    'checks.workspaces': workspaces.views,
    'checks.trust': ({ folder, digest }) => workspaces.trust(folder, digest),
    'checks.removeWorkspace': ({ folder }) => workspaces.remove(folder),

    'checks.definition'({ key }) {
      const { source, written, id } = find(key).plan
      return maskWritten(source === 'user' ? editor(key).written(key) : { ...written, id })
    },
    'checks.save'({ key, definition }) {
      const check = withSecrets(definition, key)
      if (Array.isArray(check)) return { issues: check }
      const validated = validate(check, options().env, options().language)
      return { issues: Array.isArray(validated) ? validated : save(key, check) }
    },
    'checks.delete'({ key }) {
      editor(key).delete(key)
      parts.reloadUserFile()
    },
    'checks.trial'({ key, definition }, { signal }) {
      const check = withSecrets(definition, key)
      const plan = Array.isArray(check) ? check : planCheck('trial', { ...check, enabled: true }, paths.home, options())
      return Array.isArray(plan) ? { ok: false, issues: plan } : trials.run(plan, options().language, signal)
    },
  }
}
