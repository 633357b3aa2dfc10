import { existsSync } from 'node:fs'
import { checkMessages } from '#shared/messages/checks'
import type { Language } from '#shared/messages/define'
import { expandHome } from '#shared/node/paths'
import { runProcess } from '#shared/node/subprocess'
import { failure } from '../kind'
import type { CreateDriver } from '../kind'
import { readCommandOutput } from '../output'
import { runTrusted } from '../workspaces/private-copy'

const MAX_OUTPUT_MIB = 2
/** Runs that could not be ended would otherwise pile up all night. */
const MAX_LEFT_RUNNING = 3
/** On Windows, Python would print in the system's code page, and `wsl` in UTF-16 with no byte order mark. */
const ASK_FOR_UTF8 = { PYTHONIOENCODING: 'utf-8', WSL_UTF8: '1' }

function whyNotStarted(code: string, program: string, cwd: string, language: Language): string {
  const t = checkMessages[language]
  if (!existsSync(cwd)) return t.noFolder(cwd)
  if (code !== 'ENOENT') return t.cannotStart(program, code)
  return /^[^/\\]+\s/.test(program) ? t.noShell(program) : t.noProgram(program)
}

export const createDriver: CreateDriver<'command'> = ({ home, userEnvironment }) => ({
  open(check, place) {
    const [program = ''] = check.command
    const { workspace: folder, trustedFiles: files = {} } = place
    const cwd = place.resolvePath(check.cwd ?? '.')
    const { encoding } = check
    const asked = !encoding || encoding === 'utf-8' ? ASK_FOR_UTF8 : {}
    let leftRunning = 0
    return {
      async read({ signal, language }) {
        if (leftRunning >= MAX_LEFT_RUNNING)
          return failure('start', checkMessages[language].leftRunning(program, leftRunning))
        const env = { ...(await userEnvironment()), ...asked, ...check.env }
        const maxStdoutBytes = MAX_OUTPUT_MIB * 2 ** 20
        const options = { cwd, encoding, signal, maxStdoutBytes, searchCwd: !folder }
        const start = ([name = '', ...args]: string[], variables: NodeJS.ProcessEnv) =>
          runProcess([expandHome(name), ...args], { ...options, env: variables })
        const result = await (folder
          ? runTrusted({ home, folder, definition: check, files }, env, language, start)
          : start(check.command, env))
        if (result.leftRunning) leftRunning++
        void result.leftRunning?.then(() => leftRunning--)
        if (result.end === 'notStarted') {
          return failure('start', whyNotStarted(result.errorCode ?? '', program, cwd, language))
        }
        if (result.end === 'tooLarge')
          return failure('tooLarge', checkMessages[language].outputTooLarge(MAX_OUTPUT_MIB))
        return readCommandOutput(result, check, language)
      },
    }
  },
})
