import { homedir } from 'node:os'
import { resolve } from 'node:path'
import type { Handlers } from '#shared/api/method'
import type { setupApi } from '#shared/api/setup'
import { setupMessages } from '#shared/messages/setup'
import { expandHome } from '#shared/node/paths'
import { lazyUserEnvironment } from '../kernel/user-environment'
import type { CoreContext } from '../kernel/context'

export function sendTestToast({ desktop, settings }: CoreContext): Promise<void> {
  const t = setupMessages[settings.language]
  if (!desktop) throw new Error(t.noDesktop)
  return desktop.toast({ title: t.toastTitle, body: t.toastBody, urgent: false, page: 'settings' })
}

/** Set-up happens once, so its code is loaded only when it is asked for. */
export function setupHandlers(context: CoreContext, workspaces: () => string[]): Handlers<typeof setupApi> {
  const { paths, settings } = context
  const userEnvironment = lazyUserEnvironment()

  async function prepare(folder: string | undefined) {
    const { prepareImport } = await import('./import-earlier')
    return prepareImport(
      folder ? [resolve(homedir(), expandHome(folder))] : [...workspaces(), homedir()],
      paths,
      settings.language,
    )
  }

  return {
    'setup.inspect': async () => (await import('./find-dsh')).inspectInstallation(await userEnvironment()),
    async 'setup.installPlugin'({ profiles, watchOnly }) {
      const { createInstaller } = await import('./plugin-install')
      const installer = await createInstaller(await userEnvironment(), settings.language, profiles)
      if (watchOnly !== settings.current.plugin.watchOnly)
        settings.edit([{ path: ['plugin', 'watchOnly'], value: watchOnly }])
      try {
        const obstacles: string[] = []
        for (const profile of profiles) obstacles.push((await installer.install(profile)) ?? '')
        if (obstacles.some(Boolean)) throw new Error(obstacles.filter(Boolean).join('\n'))
      } finally {
        context.changed('setup')
      }
    },
    'setup.exportPlugin': async () => ({ folder: (await import('./plugin-install')).exportPlugin(paths.home) }),
    'setup.planImport': async ({ folder }) => (await prepare(folder)).plan,
    async 'setup.import'({ folder, digest }) {
      const { plan, apply } = await prepare(folder)
      if (plan.digest !== digest) throw new Error(setupMessages[settings.language].planChanged)
      apply()
    },
    'setup.testToast': () => sendTestToast(context),
  }
}
