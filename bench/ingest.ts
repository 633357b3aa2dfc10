import { catchUpRows } from './ingest/catch-up'
import { liveRows } from './ingest/live'
import { runParts } from './support/parts'

await runParts({ live: liveRows, 'catch-up': catchUpRows })
