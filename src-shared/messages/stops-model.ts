import { defineMessages } from './define'

/** What the model reads about a device that Belfry stops. Names and readings arrive quoted. */
export const stopModelMessages = defineMessages(
  {
    cancelled: 'Belfry cancelled this call before it had finished.',
    jobsKilled: (ids: string[]) => `Belfry killed the background job ${ids.join(', ')}, which was driving it.`,
    halted: 'This call did not run.',
    notRun: (id: string) => `This call did not run: interlock ${id} stays shut until its device has been stopped.`,
    state: {
      stopping: (id: string) => `Belfry is stopping the device of interlock ${id}, which may still be moving.`,
      stopped: (id: string) =>
        `Belfry has stopped the device of interlock ${id}, so do not assume that a move was completed.`,
      unseen: (id: string) =>
        `Belfry ran the stop action of interlock ${id}, so do not assume that a move was completed. It cannot end what you started elsewhere, as over ssh or in tmux: end that yourself.`,
      notStopped: (id: string) =>
        `Belfry could not stop the device of interlock ${id}, which may still be moving. Tell the user.`,
    },
    check: (id: string, reading: string) => `The reason: check ${id} was not ok, ${reading}.`,
    cause: {
      agent: 'The reason: a person stopped an agent that was using it.',
      cancelled: 'The reason: a call that was driving it was cancelled.',
      timedOut: 'The reason: a call that was driving it timed out.',
      died: 'The reason: a DSH that was using it died.',
      halt: 'The reason: a person asked for it. Do not drive it again until they say so.',
    },
  },
  {
    cancelled: 'Belfry 在此调用完成前取消了它。',
    jobsKilled: (ids) => `Belfry 已终止正在驱动它的后台任务 ${ids.join('、')}。`,
    halted: '此调用没有执行。',
    notRun: (id) => `此调用没有执行：在设备停止之前，联锁 ${id} 保持关闭。`,
    state: {
      stopping: (id) => `Belfry 正在停止联锁 ${id} 的设备，它可能仍在运动。`,
      stopped: (id) => `Belfry 已停止联锁 ${id} 的设备，不要假定动作已经完成。`,
      unseen: (id) =>
        `Belfry 已执行联锁 ${id} 的停止动作，不要假定动作已经完成。它无法终止你在别处（如通过 ssh 或在 tmux 中）启动的程序：请自行终止。`,
      notStopped: (id) => `Belfry 未能停止联锁 ${id} 的设备，它可能仍在运动。请告知用户。`,
    },
    check: (id, reading) => `原因：检查 ${id} 不正常，${reading}。`,
    cause: {
      agent: '原因：有人停止了正在使用它的智能体。',
      cancelled: '原因：驱动它的调用被取消。',
      timedOut: '原因：驱动它的调用超时。',
      died: '原因：正在使用它的 DSH 意外退出。',
      halt: '原因：有人要求停止。在对方同意之前，不要再驱动它。',
    },
  },
)
