import { execFile } from 'node:child_process'
import type { ChildProcess } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

const HELPER_TIMEOUT_MS = 5000

/** Undefined if it failed. Starting it can throw too, as it does when a policy forbids the program. */
const outputOf = (program: string, args: string[]): Promise<string | undefined> =>
  new Promise<string>((resolve, reject) => {
    const options = { windowsHide: true, timeout: HELPER_TIMEOUT_MS }
    execFile(program, args, options, (error, stdout) => (error ? reject(error) : resolve(stdout)))
  }).catch(() => undefined)

function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL')
  } catch {
    // Already gone, or another user's.
  }
}

function linuxChildren(pid: number): number[] {
  try {
    const lists = readdirSync(`/proc/${pid}/task`).map((task) => readFileSync(`/proc/${pid}/task/${task}/children`))
    return lists.join(' ').split(' ').filter(Boolean).map(Number)
  } catch {
    return []
  }
}

async function listChildren(): Promise<(pid: number) => number[]> {
  const table = (await outputOf('/bin/ps', ['-A', '-o', 'pid=', '-o', 'ppid='])) ?? ''
  const rows = [...table.matchAll(/(\d+) +(\d+)/g)]
  return (parent) => rows.filter((row) => Number(row[2]) === parent).map((row) => Number(row[1]))
}

/** Ends what a process that led its own group has left behind. Windows has no groups. */
export function killGroup(pid: number): void {
  if (process.platform !== 'win32') kill(-pid)
}

async function killWindowsTree(child: ChildProcess, pid: number): Promise<boolean> {
  const taskkill = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe')
  if ((await outputOf(taskkill, ['/pid', String(pid), '/t', '/f'])) !== undefined) return true
  // Once it has exited, its id may be another process's.
  if (child.exitCode === null && child.signalCode === null) kill(pid)
  return false
}

/**
 * Kills a running process and its descendants, also those that left its group, as `timeout` and `setsid` do.
 * False if its descendants were out of reach.
 */
export async function killTree(child: ChildProcess): Promise<boolean> {
  const { pid } = child
  if (!pid) return true
  if (process.platform === 'win32') return killWindowsTree(child, pid)
  const childrenOf = process.platform === 'linux' ? linuxChildren : await listChildren()
  const tree = new Set([pid])
  for (const member of tree) for (const descendant of childrenOf(member)) tree.add(descendant)
  for (const member of tree) {
    killGroup(member)
    kill(member)
  }
  return true
}
