import { beforeEach } from 'vitest'
import { rowFor } from './gaps'

beforeEach(({ task, skip }) => skip(rowFor(task.file.filepath, task.name) !== undefined))
