import { ensureBuilt } from './support/fresh-build'

// bootstrap.mjs then runs the app itself, so that tsx and esbuild do not stay beside it.
await ensureBuilt()
