import type { IncomingMessage } from 'node:http'
import { promisify } from 'node:util'
import { errorCode, HttpError, tooLarge } from '../errors'

export function readBody(reply: IncomingMessage, maxBytes: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = []
    let size = 0
    reply.on('data', (chunk: Buffer) => {
      size += chunk.length
      if (size <= maxBytes) return void chunks.push(chunk)
      reject(tooLarge(maxBytes))
      reply.destroy()
    })
    reply.on('end', () => resolve(Buffer.concat(chunks, size)))
    reply.on('error', () => reject(new HttpError('network', (t) => t.cutShort)))
  })
}

/** Compression is never asked for, but small devices often store their pages compressed and send them regardless. */
export async function inflate(body: Buffer, encoding: string, maxBytes: number): Promise<Buffer> {
  if (body.length === 0 || !/^(x-gzip|gzip|deflate|br)$/i.test(encoding)) return body
  const { brotliDecompress, unzip } = await import('node:zlib')
  const decompress = /^br$/i.test(encoding) ? promisify(brotliDecompress) : promisify(unzip)
  try {
    return await decompress(body, { maxOutputLength: maxBytes })
  } catch (error) {
    if (errorCode(error) === 'ERR_BUFFER_TOO_LARGE') throw tooLarge(maxBytes)
    throw new HttpError('network', (t) => t.badEncoding(encoding))
  }
}
