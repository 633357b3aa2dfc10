import { projectNamer } from '#shared/project-name'

const MAX_FOLDERS = 1000

/** The folders that sessions have worked in, so that two of one name can be told apart. */
export class KnownFolders {
  readonly #folders: Set<string>
  #namer?: (folder: string) => string

  /** Oldest first. */
  constructor(stored: string[]) {
    this.#folders = new Set(stored)
  }

  add(folder: string): void {
    if (!this.#folders.delete(folder)) this.#namer = undefined
    this.#folders.add(folder)
    for (const oldest of this.#folders) if (this.#folders.size > MAX_FOLDERS) this.#folders.delete(oldest)
  }

  list(): string[] {
    return [...this.#folders].sort()
  }

  nameOf(folder: string): string {
    return (this.#namer ??= projectNamer(this.#folders))(folder)
  }
}
