import { defineMessages } from './define'

export const setupMessages = defineMessages(
  {
    noDsh: 'DSH was not found: there is no "dsh" on the PATH, and none in npx’s cache.',
    noDshFix: 'Run "npx @deepseek-ai/dsh --version" once, and try again. If its files are not in ~/.dsh, set DSH_HOME.',
    byHand: 'Or add the plugin yourself. If you start DSH another way, put that command in place of the npx one:',
    noPnpm: 'pnpm is not on the PATH, and DSH needs it to install a plugin.',
    noPnpmFix: 'Run "npm install -g pnpm@10".',
    badProfile: (name: string) => `"${name}" is not a profile name. Use letters, digits, ".", "_" and "-".`,
    dshFailed: (profile: string, output: string) => `"dsh plugin" failed for the profile ${profile}:\n${output}`,
    installed: (profile: string) => `Installed in the profile ${profile}.`,
    notAdded: (profile: string) =>
      `"dsh plugin" reported no error, but the plugin is not in the profile ${profile}. Check that DSH and Belfry have the same DSH_HOME.`,
    switchedOff: (profile: string) => `The plugin is switched off in the profile ${profile}, so DSH does not load it.`,
    switchOnFix: (file: string) =>
      `Switch it on in DSH’s plugin manager, or ${
        file.endsWith('.json')
          ? 'add "dsh-belfry-plugin" to dsh.profile.bundles'
          : 'remove "disabled" from the row "belfry"'
      } in ${file}`,
    removed: (profile: string) => `Removed from the profile ${profile}.`,
    notInstalled: 'The plugin is not in any such profile.',
    restartDsh: 'Restart DSH if it is running.',
    watchingOnly: 'It only watches: the model is told nothing, and no rule applies.',
    desktopSteps: (folder: string) =>
      'Only DSH’s own app can change its desktop profile. Add this folder in that app’s plugin manager, or quit the ' +
      `app and run the "dsh" command that came with it:\n  dsh plugin --profile desktop add "${folder}"`,
    desktopRemoval: 'Remove dsh-belfry-plugin in the plugin manager of DSH’s own app.',
    earlierFound: (names: string) => `Found ${names}. "belfry import" brings over their checks, settings and rules.`,
    toastTitle: 'Belfry is watching',
    toastBody: 'This is how it will call you. It stays in the tray when you close its window.',
    noDesktop: 'There is no desktop under "belfry serve". Add a channel on the Alerts page instead.',

    headings: { checks: 'Checks', settings: 'Settings', rules: 'Rules', notes: 'Left out' },
    nothingToImport: 'There is nothing to import.',
    importCaution: 'Imported commands run on a schedule, outside DSH’s sandbox.',
    previewOnly: 'Nothing is changed yet. Add --yes to import.',
    imported:
      'Imported. The earlier files are untouched; remove each earlier plugin with "dsh plugin --profile NAME remove PACKAGE".',
    planChanged: 'The earlier files have changed since they were shown. Look at the import again.',
    noChecksFile: (file: string) => `${file} was not found. Name the folder that you start DSH in.`,
    alreadyThere: (name: string) => `${name}: Belfry has one already`,
    unreadable: (file: string, cause: string) => `${file}: ${cause}`,
  },
  {
    noDsh: '未找到 DSH：PATH 中没有 "dsh"，npx 的缓存中也没有。',
    noDshFix: '请先运行一次 "npx @deepseek-ai/dsh --version"，然后重试。如果它的文件不在 ~/.dsh，请设置 DSH_HOME。',
    byHand: '也可以自行添加插件。如果你用别的方式启动 DSH，请把 npx 命令换成那条命令：',
    noPnpm: 'PATH 中没有 pnpm，而 DSH 安装插件需要它。',
    noPnpmFix: '请运行 "npm install -g pnpm@10"。',
    badProfile: (name) => `"${name}" 不是有效的 profile 名称，请使用字母、数字、"."、"_" 和 "-"。`,
    dshFailed: (profile, output) => `对 profile ${profile} 执行 "dsh plugin" 失败：\n${output}`,
    installed: (profile) => `已安装到 profile ${profile}。`,
    notAdded: (profile) =>
      `"dsh plugin" 没有报错，但 profile ${profile} 中没有该插件。请确认 DSH 和 Belfry 使用同一个 DSH_HOME。`,
    switchedOff: (profile) => `profile ${profile} 中的插件已停用，DSH 不会加载它。`,
    switchOnFix: (file) =>
      `请在 DSH 的插件管理器中启用它，或在 ${file} 中${
        file.endsWith('.json') ? '把 "dsh-belfry-plugin" 加入 dsh.profile.bundles' : '删除 "belfry" 一项的 "disabled"'
      }。`,
    removed: (profile) => `已从 profile ${profile} 移除。`,
    notInstalled: '这些 profile 中都没有安装该插件。',
    restartDsh: '如果 DSH 正在运行，请重启它。',
    watchingOnly: '仅观察：不向模型发送任何内容，也不执行任何规则。',
    desktopSteps: (folder) =>
      'desktop profile 只能由 DSH 自己的桌面应用修改。请在该应用的插件管理器中添加此文件夹，' +
      `或退出该应用后运行它自带的 "dsh" 命令：\n  dsh plugin --profile desktop add "${folder}"`,
    desktopRemoval: '请在 DSH 桌面应用的插件管理器中移除 dsh-belfry-plugin。',
    earlierFound: (names) => `发现 ${names}。运行 "belfry import" 可导入它们的检查、设置和规则。`,
    toastTitle: 'Belfry 已开始守望',
    toastBody: '需要你处理时，它会这样通知你。关闭窗口后它仍留在托盘中。',
    noDesktop: '"belfry serve" 没有桌面。请改在“告警”页添加通知渠道。',

    headings: { checks: '检查', settings: '设置', rules: '规则', notes: '未导入' },
    nothingToImport: '没有可导入的内容。',
    importCaution: '导入的命令会在 DSH 沙箱之外定时运行。',
    previewOnly: '尚未做任何更改。加上 --yes 即可导入。',
    imported: '已导入。原有文件保持不变；可用 "dsh plugin --profile 名称 remove 包名" 移除旧插件。',
    planChanged: '原有文件在展示之后发生了变化，请重新查看导入内容。',
    noChecksFile: (file) => `未找到 ${file}。请指定你启动 DSH 时所在的文件夹。`,
    alreadyThere: (name) => `${name}：Belfry 中已存在`,
    unreadable: (file, cause) => `${file}：${cause}`,
  },
)
