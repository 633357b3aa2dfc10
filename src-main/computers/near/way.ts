import type { Readable, Writable } from 'node:stream'
import type { ComputerConfig } from '#shared/config/computers'
import { expandEnv } from '#shared/input/env'
import { formatIssue } from '#shared/input/problem'
import type { CommandOutput } from '#shared/node/subprocess'
import type { HostKey, SshServices } from '../../net/ssh'
import { faults } from './fault'

/** A running `belfry relay`. */
export interface Pipe {
  input: Writable
  output: Readable
  errors: Readable
  /** With its exit code, once all its output has come. */
  ended: Promise<number | null>
  close(): void
}

/** How one computer is reached. Each method rejects with a `LinkFault`. */
export interface Way {
  /** With `askedAt`, when a person asked for this, a login that was refused is tried again at once. */
  open(signal: AbortSignal, askedAt?: number): Promise<Pipe>
  /** Runs a line in a POSIX shell there, and gives what it printed. Undefined where that cannot be done. */
  ask(script: string, signal: AbortSignal): Promise<CommandOutput | undefined>
  /** The row's `command` that would run these words there. */
  commandFor(words: string[]): string[]
  acceptKey?(key: HostKey): Promise<void>
  /** Masks the row's secrets in what the far side printed. */
  secrets: string[]
  close(): void
}

/** Starts no connection before the first `open`. */
export async function openWay(written: ComputerConfig, services: SshServices): Promise<Way> {
  const env = await services.userEnvironment()
  const { value: row, issues, inserted } = expandEnv(written, env, 'en')
  if (issues.length > 0)
    throw faults.setUp((language) => expandEnv(written, env, language).issues.map(formatIssue).join(' '))
  const { host, command = [] } = row
  const way =
    host === undefined
      ? (await import('./local-way')).localWay([command].flat(), env)
      : (await import('./ssh-way')).sshWay({ ...row, host }, services)
  return { ...way, secrets: inserted }
}
