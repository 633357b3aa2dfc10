import type { RequestView } from '../../src-shared/api/requests'
import type { Belfry } from '../support/belfry'
import { bash } from '../support/scripts'
import { waitFor } from '../support/wait'

export const ESCALATION = {
  sandbox_permissions: 'danger-full-access',
  justification: 'It writes outside the workspace',
}

/** A command that asks to run outside the sandbox. */
export const escalated = (command: string) => bash(command, ESCALATION)

export const listRequests = (belfry: Belfry) => belfry.api<RequestView[]>('requests.list', {}, 'link')

export const openRequest = (belfry: Belfry) =>
  waitFor('an open request', async () => (await listRequests(belfry)).find(({ ending }) => !ending))

export const endingOf = (belfry: Belfry, { id }: RequestView) =>
  waitFor('the end of a request', async () => (await listRequests(belfry)).find((one) => one.id === id)?.ending)
