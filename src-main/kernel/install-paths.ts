import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

/** This file is two folders deep both as source and when bundled into `out/main`. */
const root = fileURLToPath(new URL('../../', import.meta.url))

export const installPaths = {
  root,
  renderer: join(root, 'out', 'renderer'),
  plugin: join(root, 'out', 'plugin'),
  historyWorker: join(root, 'out', 'main', 'history-worker.js'),
  lookupHelper: join(root, 'out', 'main', 'lookup-helper.js'),
  resources: join(root, 'resources'),
}
