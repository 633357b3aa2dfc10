import type { ReactNode } from 'react'
import type { ComputerTrouble } from '#shared/api/computers'
import { CodeBlock } from '../ui/feedback'

/** What mends a computer that cannot be reached, with the command to copy. */
export function Remedy({
  trouble: { fix, run, question },
  children,
}: {
  trouble: ComputerTrouble
  children?: ReactNode
}) {
  return (
    <div className="computer-remedy">
      {question && <CodeBlock>{question.detail}</CodeBlock>}
      <p className="wrap">{fix}</p>
      {run && <CodeBlock>{run}</CodeBlock>}
      {children}
    </div>
  )
}
