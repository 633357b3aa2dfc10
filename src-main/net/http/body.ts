import type { IncomingMessage } from 'node:http'
import { promisify } from 'node:util'
import { errorCode, HttpError, tooLarge } from '../errors'
import type { HttpResponse } from './types'

type Body = Pick<HttpResponse, 'body' | 'unread'>

/** With `waitMs`, a body that is too slow or too large is left unread. Without it, one that is too large is an error. */
export function readBody(reply: IncomingMessage, maxBytes: number, waitMs?: number): Promise<Body> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = []
    let size = 0
    function leave(unread: Body['unread']) {
      if (waitMs === undefined) reject(tooLarge(maxBytes))
      else resolve({ body: Buffer.alloc(0), unread })
      reply.destroy()
    }
    function startWaiting() {
      // Most bodies come with their head, and need no timer.
      if (reply.complete || reply.destroyed) return
      // After a stall of this process, bytes that are already here get their turn first.
      const timer = setTimeout(() => setImmediate(leave, 'unfinished'), waitMs)
      reply.on('close', () => clearTimeout(timer))
    }
    if (waitMs !== undefined) process.nextTick(startWaiting)
    reply.on('data', (chunk: Buffer) => {
      size += chunk.length
      if (size <= maxBytes) chunks.push(chunk)
      else leave('tooLarge')
    })
    reply.on('end', () => resolve({ body: Buffer.concat(chunks, size) }))
    reply.on('error', () => reject(new HttpError('network', (t) => t.cutShort)))
  })
}

export function streamBody(reply: IncomingMessage, onChunk: (chunk: Buffer) => void): Promise<Body> {
  return new Promise((resolve, reject) => {
    reply.on('data', onChunk)
    reply.on('end', () => resolve({ body: Buffer.alloc(0) }))
    reply.on('error', () => reject(new HttpError('network', (t) => t.cutShort)))
  })
}

/**
 * Compression is never asked for, but small devices often store their pages compressed and send them regardless.
 * Undefined when the result is too large.
 */
export async function inflate(body: Buffer, encoding: string, maxBytes: number): Promise<Buffer | undefined> {
  if (body.length === 0 || !/^(x-gzip|gzip|deflate|br)$/i.test(encoding)) return body
  const { brotliDecompress, unzip } = await import('node:zlib')
  const decompress = /^br$/i.test(encoding) ? promisify(brotliDecompress) : promisify(unzip)
  try {
    return await decompress(body, { maxOutputLength: maxBytes })
  } catch (error) {
    if (errorCode(error) === 'ERR_BUFFER_TOO_LARGE') return undefined
    throw new HttpError('network', (t) => t.badEncoding(encoding))
  }
}
