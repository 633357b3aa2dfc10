export type JsonPath = readonly (string | number)[]

/** A mistake in a value, before it is tied to a file. */
export interface Issue {
  path: JsonPath
  message: string
}

/** A mistake in a file that a person wrote. */
export interface Problem {
  file: string
  line?: number
  message: string
}

const formatPath = (path: JsonPath): string =>
  path.map((step, index) => (typeof step === 'number' ? `[${step}]` : index ? `.${step}` : step)).join('')

export const formatIssue = ({ path, message }: Issue): string =>
  path.length ? `${formatPath(path)}: ${message}` : message

export const formatProblem = ({ file, line, message }: Problem): string =>
  `${file}${line ? `:${line}` : ''}: ${message}`

/** Whether a plugin's text is of this mistake too. Its reason may be in another language, and end in another note. */
export const isAbout = (text: string, problem: Problem): boolean =>
  text.startsWith(formatProblem({ ...problem, message: problem.message.split(/:| \(|（/)[0]! }))
