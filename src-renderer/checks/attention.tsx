import type { CheckDetail, CheckProblem, WorkspaceView } from '#shared/api/checks'
import { fullId, labelled } from '#shared/computer-ids'
import { formatProblem } from '#shared/input/problem'
import { checksPageMessages } from '#shared/messages/checks-page'
import { useProjectName } from '../activity/project-name'
import { useMessages } from '../store/language'
import { useQuery } from '../store/query'
import { Button } from '../ui/button'
import { Notice } from '../ui/feedback'
import type { Open } from './actions'
import { waitingIn } from './trust-dialog'

const MAX_PROBLEMS = 8
const MAX_QUESTIONS = 3

/** Those that the window does not already show above every page: the mistakes of workspaces not yet trusted. */
export function Problems({ problems: all }: { problems: CheckProblem[] }) {
  const m = useMessages(checksPageMessages)
  const above = useQuery('app.summary', {}, { enabled: all.length > 0 }).data?.problems
  const problems = all.filter((problem) => above && !above.includes(formatProblem(problem)))
  if (problems.length === 0) return null
  return (
    <Notice tone="critical" title={m.problems(problems.length)}>
      <ul className="check-problems">
        {problems.slice(0, MAX_PROBLEMS).map(({ file, line, message }, index) => (
          <li key={index}>
            {message} <code className="muted">{line ? `${file}:${line}` : file}</code>
          </li>
        ))}
        {problems.length > MAX_PROBLEMS && <li>{m.moreProblems(problems.length - MAX_PROBLEMS)}</li>}
      </ul>
    </Notice>
  )
}

export function TrustRequests({ workspaces, open }: { workspaces: WorkspaceView[]; open: Open }) {
  const projectName = useProjectName()
  const m = useMessages(checksPageMessages)
  return workspaces
    .filter((workspace) => waitingIn(workspace).length > 0)
    .map((workspace) => (
      <Notice
        key={workspace.folder}
        tone="waiting"
        title={m.waitingTitle(projectName(workspace.folder), waitingIn(workspace).length)}
        action={<Button onClick={() => open({ dialog: 'trust', folder: workspace.folder })}>{m.review}</Button>}
      >
        {m.waitingText}
      </Notice>
    ))
}

/** Ten checks on one new host ask one question. */
export function Questions({ checks, onSelect }: { checks: CheckDetail[]; onSelect(check: CheckDetail): void }) {
  const m = useMessages(checksPageMessages)
  const asked = new Map(
    checks.flatMap((check) =>
      check.question && !check.lost
        ? [[fullId(check.question.token, check.computer), { check, question: check.question }] as const]
        : [],
    ),
  )
  return [...asked].slice(0, MAX_QUESTIONS).map(([key, { check, question }]) => (
    <Notice
      key={key}
      tone="waiting"
      title={labelled(question.title, check)}
      action={<Button onClick={() => onSelect(check)}>{m.review}</Button>}
    >
      <code>{question.detail}</code>
    </Notice>
  ))
}
