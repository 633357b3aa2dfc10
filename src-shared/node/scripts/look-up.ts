import type * as Fs from 'node:fs'

export interface Question {
  want: 'script' | 'listing' | 'presence'
  path: string
}

/** What is at a path. A script has `bytes`, which are only its start if it `isLarge`, or none if it cannot be read. */
export interface Finding {
  /** Which of the questions it answers. Those before it found nothing. */
  at: number
  real?: string
  bytes?: Uint8Array
  isLarge?: boolean
  names?: string[]
}

/** Answers the questions in order until one finds something. It may never settle. */
export type Reader = (questions: Question[], deadline: AbortSignal) => Promise<Finding | undefined>

/**
 * It opens nothing but a regular file: a pipe could block, and a serial port reset its device. The helper process is
 * started from this function's text, so it must use nothing from outside itself.
 */
export async function lookUp({ promises, constants }: typeof Fs, questions: Question[]): Promise<Finding | undefined> {
  const [maxBytes, headBytes, maxListed] = [1024 * 1024, 512, 2000]
  for (const [at, { want, path }] of questions.entries()) {
    try {
      const stats = await promises.stat(path)
      if (want === 'presence') return { at }
      if (stats.isDirectory() !== (want === 'listing')) continue
      if (want === 'listing') {
        const names: string[] = []
        for await (const { name } of await promises.opendir(path)) if (names.push(name) === maxListed) break
        return { at, names }
      }
      if (!stats.isFile()) return { at }
      const real = await promises.realpath(path)
      const isLarge = stats.size > maxBytes
      const file = await promises.open(real, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0))
      const read = file.read(Buffer.alloc(isLarge ? headBytes : stats.size))
      const { buffer, bytesRead } = await read.finally(() => file.close())
      return { at, real, isLarge, bytes: buffer.subarray(0, bytesRead) }
    } catch (error) {
      // A folder that cannot be listed gives the shell no names either.
      const isAbsent = /^(?:ENOENT|ENOTDIR|ELOOP|ENAMETOOLONG|EINVAL|ERR_INVALID_ARG_VALUE)$/
      if (want === 'script' && !isAbsent.test(String((error as NodeJS.ErrnoException).code))) return { at }
    }
  }
  return undefined
}
