import { defineMessages } from './define'

/** The link between the app and its plugin. */
export const linkMessages = defineMessages(
  {
    updatePlugin: (plugin: string, app: string) =>
      `The plugin in DSH (${plugin}) is too old for Belfry ${app}. Run "belfry plugin install" and restart DSH.`,
    updateApp: (plugin: string, app: string) =>
      `The plugin in DSH (${plugin}) is too new for Belfry ${app}. Update Belfry; its events are kept until then.`,
    oldPlugin:
      'A DSH is running an old plugin, so Stop does not hold there, and an interlock’s "programs" and "stop" do nothing. Run "belfry plugin install" and restart DSH.',
    stopMayNotHold:
      'The turn was cancelled, but the plugin in this DSH is too old to keep the agent stopped or to end its jobs. Run "belfry plugin install" and restart DSH.',
    spoolUnreadable: (file: string, cause: string) => `The events in ${file} cannot be stored yet: ${cause}`,
    notConnected: 'The DSH that runs this session is not connected.',
    unknownSession: 'DSH no longer has this session.',
    parentPaused: 'This subagent is held because its parent is paused. Resume the parent.',
    notConfirmed: (seconds: number) =>
      `DSH did not confirm within ${seconds} s. It may be frozen, or a tool may be ignoring the cancel; the request still stands.`,
    wentAway: 'DSH went away before it confirmed.',
  },
  {
    updatePlugin: (plugin, app) =>
      `DSH 中的插件（${plugin}）对 Belfry ${app} 来说太旧。请运行 "belfry plugin install"，然后重启 DSH。`,
    updateApp: (plugin, app) => `DSH 中的插件（${plugin}）比 Belfry ${app} 新。请升级 Belfry，在此之前事件会一直保留。`,
    oldPlugin:
      '有一个 DSH 仍在运行旧版插件：“停止”在那里无法保持，联锁的 "programs" 和 "stop" 也不起作用。请运行 "belfry plugin install"，然后重启 DSH。',
    stopMayNotHold:
      '本轮已取消，但此 DSH 中的插件太旧，无法让智能体保持停止，也无法结束其后台任务。请运行 "belfry plugin install"，然后重启 DSH。',
    spoolUnreadable: (file, cause) => `${file} 中的事件暂时无法保存：${cause}`,
    notConnected: '运行此会话的 DSH 未连接。',
    unknownSession: 'DSH 中已没有这个会话。',
    parentPaused: '父会话已暂停，这个子代理因此在等待。请恢复父会话。',
    notConfirmed: (seconds) => `DSH 未在 ${seconds} 秒内确认。它可能已卡住，或某个工具没有响应取消；请求仍然有效。`,
    wentAway: 'DSH 在确认之前已退出。',
  },
)
