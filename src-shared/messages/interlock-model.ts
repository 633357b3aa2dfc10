import { defineMessages } from './define'

/** What the model is told of interlocks, and of waiting for them. Arguments come quoted. */
export const interlockMessages = defineMessages(
  {
    interlock: (id: string, guarded: string, needs: string) =>
      `Interlock ${id} guards ${guarded}, and needs ok from ${needs}.`,
    matching: (pattern: string) => `calls matching ${pattern}`,
    allowed: (commands: string) => `Always allowed: ${commands}.`,
    stopCommand: (command: string) => `Belfry stops the device with ${command}.`,
    stopOnHost: (command: string, host: string) => `Belfry stops the device with ${command} on ${host}.`,
    stopOver: (protocol: string) => `Belfry stops the device over ${protocol}.`,
    notShown: (count: number) => `${count} more interlocks not shown`,
    none: 'No interlock is in force now',
    offerWait: 'To wait until it opens, call status_check with waitMinutes, such as 60.',
    offerWake: 'If you end your turn instead, you are woken when it opens.',
    shut: (id: string) => `Interlock ${id} is shut.`,
    woken: (id: string, needs: string) =>
      `Interlock ${id}, which refused a call, is open again (ok: ${needs}). Check the device's state, then carry on with the task.`,
    wait: {
      ok: (checks: string, span: string) => `Now ok, after ${span}: ${checks}.`,
      timedOut: (checks: string, span: string) =>
        `Still NOT ready after ${span}: ${checks}. Wait again, or tell the user.`,
      prompted: (checks: string, span: string) =>
        `Still NOT ready after ${span}: ${checks}. The wait ended for the user's message.`,
      gone: (checks: string) => `NOT ready, and waiting cannot help. Missing or disabled: ${checks}. Tell the user.`,
      nothing: 'No check is enabled, so there is nothing to wait for.',
      everyCheck: 'the checks',
      limit: (minutes: number) => `One wait lasts ${minutes} minutes at most here.`,
    },
  },
  {
    interlock: (id, guarded, needs) => `联锁 ${id} 保护 ${guarded}，要求 ${needs} 正常。`,
    matching: (pattern) => `匹配 ${pattern} 的调用`,
    allowed: (commands) => `始终允许：${commands}。`,
    stopCommand: (command) => `Belfry 用 ${command} 停止设备。`,
    stopOnHost: (command, host) => `Belfry 在 ${host} 上用 ${command} 停止设备。`,
    stopOver: (protocol) => `Belfry 通过 ${protocol} 停止设备。`,
    notShown: (count) => `另有 ${count} 个联锁未列出`,
    none: '现在没有生效的联锁',
    offerWait: '要等它解除，请调用 status_check 并传入 waitMinutes，例如 60。',
    offerWake: '也可以结束本轮，解除时你会被唤醒。',
    shut: (id) => `联锁 ${id} 未解除。`,
    woken: (id, needs) => `此前拦下调用的联锁 ${id} 已解除（${needs} 正常）。请先确认设备状态，再继续任务。`,
    wait: {
      ok: (checks, span) => `等待 ${span} 后已正常：${checks}。`,
      timedOut: (checks, span) => `等待 ${span} 后仍未就绪：${checks}。请再次等待，或告诉用户。`,
      prompted: (checks, span) => `等待 ${span} 后仍未就绪：${checks}。用户发来了消息，等待因此结束。`,
      gone: (checks) => `未就绪，等待也无济于事。不存在或已停用：${checks}。请告诉用户。`,
      nothing: '没有已启用的检查，无可等待。',
      everyCheck: '各项检查',
      limit: (minutes) => `此处每次最多等待 ${minutes} 分钟。`,
    },
  },
)
