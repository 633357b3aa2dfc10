import { seededRandom } from '../history/traffic'

const WORDS = `calibrate wrist torque retry cache lidar frame merge parser timeout 标定 机械臂 电量 重试 测试 日志 naïve
  sensor release packet 42 v1.8 odometry gripper schema queue 夹爪 部署`.split(/\s+/)
const COMMANDS = ['echo', 'grep -rn', 'git log --grep', 'ls', 'printf %s', 'cat']

export type Inputs = ReturnType<typeof createInputs>

export const listOf = <Item>(length: number, make: (index: number) => Item): Item[] =>
  Array.from({ length }, (_, index) => make(index))

/** English and Chinese, in no order that any code was written for. */
export function createInputs(seed: number) {
  const { below, pick } = seededRandom(seed)
  const word = () => pick(WORDS)
  function upTo(chars: number, part: () => string, joint: () => string): string {
    let text = part()
    while (text.length < chars) text += joint() + part()
    return text
  }
  const words = (chars: number) => upTo(chars, word, () => ' ')
  const path = () => `${word()}/${word()}-${below(1e6)}.${pick(['ts', 'py', 'md'])}`
  /** It would only read, if it were let run. */
  const command = (chars: number) =>
    upTo(
      chars,
      () => `${pick(COMMANDS)} ${pick([`"${words(12)}"`, `'${word()}'`, word()])} ${path()}`,
      () => pick([' && ', '; ', ' | ', '\n']),
    )
  return { below, pick, words, path, command }
}
