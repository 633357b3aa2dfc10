/** A tool call as the rules and the control loop read it, whether an agent made it or a person typed it. */
export interface PlainCall {
  tool: string
  /** `{ command }` for `bash` and `pwsh`. A raw string when the model sent broken JSON. */
  args: unknown
  /** The workspace in which it runs. */
  folder: string
  /** Where earlier calls have taken a persistent shell. */
  shellFolder?: string
}
