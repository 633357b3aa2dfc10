import type { CheckProblem, checksApi } from '#shared/api/checks'
import type { Handlers } from '#shared/api/method'
import { checkFileMessages } from '#shared/messages/checks-file'
import { createEditing } from './editing'
import type { EditingParts } from './editing'
import { planCheck } from './file/load'
import { maskWritten } from './file/written-secrets'
import { toStatus } from './schedule/view'
import type { Trials } from './trials'
import type { Workspaces } from './workspaces'

interface Parts extends EditingParts {
  trials: Trials
  workspaces: Workspaces
  userProblems(): CheckProblem[]
}

export function createHandlers(parts: Parts): Handlers<typeof checksApi> {
  const { paths, scheduler, trials, workspaces, options } = parts
  const editing = createEditing(parts)
  const t = () => checkFileMessages[options().language]

  function find(key: string) {
    const check = scheduler.get(key)
    if (!check) throw new Error(t().noSuchCheck(key))
    return check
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
      editing.setEnabled(key, enabled)
    },
    async 'checks.accept'({ key, token }) {
      if (!(await (key === undefined ? trials : find(key)).accept(token))) throw new Error(t().questionGone)
      // Other checks of the same host wait on the same answer.
      const asking = scheduler.all().filter((check) => check.detail().question?.token === token)
      await Promise.all(asking.map((check) => check.runNow(false)))
    },

    'checks.workspaces': workspaces.views,
    'checks.trust': workspaces.trust,
    'checks.previewFile': async ({ folder, ...file }) =>
      (await import('./workspaces/preview')).previewFile(paths.home, folder, file),
    'checks.removeWorkspace': ({ folder }) => workspaces.remove(folder),

    'checks.definition'({ key }) {
      const { source, written, id } = find(key).plan
      return maskWritten(source === 'user' ? editing.written(key) : { ...written, id })
    },
    'checks.save': editing.save,
    'checks.references': ({ key }) => editing.references(key),
    'checks.delete': ({ key }) => editing.delete(key),
    'checks.trial'(draft, { signal }) {
      const { check } = editing.merged(draft)
      const plan = Array.isArray(check) ? check : planCheck('trial', { ...check, enabled: true }, paths.home, options())
      return Array.isArray(plan) ? { ok: false, issues: plan } : trials.run(plan, options().language, signal)
    },
  }
}
