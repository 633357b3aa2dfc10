import type { SessionView } from '#shared/api/activity'
import type { ComputerView } from '#shared/api/computers'
import type { Whereabouts } from '#shared/api/whereabouts'
import { fullId } from '#shared/computer-ids'
import { sessionsMatching } from '#shared/find-session'
import { cliMessages } from '#shared/messages/cli'
import { computerMessages } from '#shared/messages/computers'
import type { Language } from '#shared/messages/define'
import { printable } from '#shared/printable'
import { projectNamer } from '#shared/project-name'
import { CliError } from './cli-context'
import { alignColumns, section } from './terminal'

type Row = Whereabouts & { id: string }

/** As it is printed and typed: `arm` on this computer, `arm@build` on another. */
export const shownId = ({ id, computer }: Row): string => (computer ? fullId(id, computer) : id)

/** The row with this id. The computer's name may be left out when only one has it. */
export function rowNamed<Named extends Row>(rows: Named[], typed: string, language: Language): Named | undefined {
  const exact = rows.find((row) => shownId(row) === typed)
  const fitting = exact ? [exact] : rows.filter(({ id }) => id === typed)
  if (fitting.length > 1) throw new CliError(computerMessages[language].choose(fitting.map(shownId).join(', ')))
  return fitting[0]
}

/** `@build` fits each of that computer's sessions. */
export const sessionsNamed = (sessions: SessionView[], part: string): SessionView[] =>
  sessionsMatching(
    sessions.map((session) => ({ ...session, id: shownId(session), session })),
    part,
  ).map(({ session }) => session)

/** Those that a person must choose from. */
export function sessionChoices(sessions: SessionView[], language: Language): string[] {
  const states = cliMessages[language].sessionStates
  const projectOf = projectNamer(sessions.map(({ cwd }) => cwd))
  const rows = sessions.map((one) => [`  ${shownId(one)}`, states[one.status], projectOf(one.cwd), one.title ?? ''])
  return alignColumns(rows).map(printable)
}

export function computerLines(computers: ComputerView[], language: Language): string[] {
  const rows = computers.flatMap(({ id, headline, trouble }) => [
    [id, headline],
    ...(trouble ? [trouble.text, [trouble.fix, trouble.run ?? ''].join(' ')].map((line) => ['', line]) : []),
  ])
  return section(computerMessages[language].heading, alignColumns(rows))
}
