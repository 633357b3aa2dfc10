import type { QuestionView, RequestView } from '#shared/api/requests'
import { formatAgo, formatElapsed } from '#shared/format'
import type { Language } from '#shared/messages/define'
import { requestCliMessages } from '#shared/messages/requests-cli'
import { shownId } from './computer-lines'

/** The bar keeps the agent's text from passing for one of Belfry's lines. */
const quoted = (text: string) => text.split('\n').map((line) => `| ${line.replaceAll('\t', '    ')}`.trimEnd())

function questionLines({ text, options, multiple }: QuestionView, language: Language): string[] {
  return [
    ...quoted(text),
    ...options.map(({ label, description }, index) => `  ${index + 1}. ${label}${description && ` – ${description}`}`),
    ...(multiple ? [`  ${requestCliMessages[language].several}`] : []),
  ]
}

export function commandFor(request: RequestView): string {
  const { kind, options, questions, lost } = request
  const id = shownId(request)
  if (lost) return ''
  if (kind === 'question') return `belfry answer ${id}${' "…"'.repeat(questions.length)}`
  return options.map((action) => `belfry ${action} ${id}`).join('   ')
}

/** A request in full, as it must be seen before it is allowed. An open one ends with the way to answer it. */
export function requestLines(request: RequestView, language: Language): string[] {
  const t = requestCliMessages[language]
  const { kind, tool, reason, grants, expiresAt, cannotAllow } = request
  const whileOpen = [
    expiresAt !== null && t.expires(formatElapsed(Math.max(0, expiresAt - Date.now()), language)),
    cannotAllow,
    commandFor(request),
  ]
  const details = [
    ...(kind === 'approval' ? quoted(request.text) : request.questions.flatMap((one) => questionLines(one, language))),
    t.folder(request.folder),
    reason && t.reason(reason),
    grants && t.grants(grants),
    ...(request.ending ? [] : whileOpen),
  ]
  const heading = [shownId(request), t.kinds[kind], tool, formatAgo(Date.now() - request.since, language)]
  return [
    [...heading, request.sessionTitle ?? request.session].join('  '),
    ...details.flatMap((line) => (line ? `  ${line}` : [])),
  ]
}
