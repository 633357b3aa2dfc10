import type { StopReason } from '../wire/device-events'
import { defineMessages } from './define'

/** What a person reads about stopping a device: in the terminal, in alerts and on the timeline. */
export const stopMessages = defineMessages(
  {
    why: ({ cause, check, reading }: StopReason): string =>
      ({
        check: `Check ${check} is not ok: ${reading}`,
        agent: 'The agent was stopped',
        cancelled: 'A call that drives it was cancelled',
        timedOut: 'A call that drives it timed out',
        died: 'DSH died while it was in use',
        halt: 'A person asked for the stop',
      })[cause],
    reading: { none: 'it has no fresh reading', missing: 'there is no such check' },
    result: {
      stopped: (id: string) => `${id} was stopped.`,
      unseen: (id: string) =>
        `The stop action of ${id} succeeded. Belfry cannot see whether a script that was driving it is still running, so check that it stays still.`,
      trying: (id: string, error: string | null) =>
        `${id} may still be moving: ${error === null ? 'its stop is not confirmed yet' : `its stop failed (${error})`}. Belfry keeps trying.`,
      noStop: (id: string) => `${id} was not stopped: its interlock has no stop action in config.json.`,
      gaveUp: (id: string) => `${id} may still be moving: Belfry gave up after an hour.`,
      failed: (id: string, error: string) => `${id} may still be moving: its stop failed (${error}).`,
    },
    alert: {
      moving: (id: string) => `${id} may still be moving`,
      notStopped: (id: string) => `${id} was not stopped`,
      mayRestart: (id: string) => `${id} may start moving again`,
      stray:
        'Its stop action succeeded, but Belfry cannot end what the agent started elsewhere, as over ssh or in tmux.',
      endStray: 'See that nothing is still driving it, and then acknowledge this.',
      failure: (error: string) => `The stop action failed: ${error}`,
      trying: 'Stop it by hand if you can. Belfry keeps trying, and its interlock stays shut.',
      look: 'See that it is still, and then acknowledge this.',
      gaveUp: 'Belfry gave up after an hour. Its interlock stays shut.',
      actionGone: 'Its stop action is no longer in config.json.',
      noStop: 'The work that drove it was stopped, but its interlock has no stop action in config.json.',
      advice: (id: string) => `Stop it by hand. Then run: belfry halt ${id} --by-hand`,
    },
    attempt: {
      stopped: (id: string) => `${id} was stopped`,
      unseen: (id: string) => `The stop of ${id} ran, but a script may still be driving it`,
      sent: (id: string) => `The stop of ${id} ran, and will run once more`,
      failed: (id: string, number: number) => `Attempt ${number} to stop ${id} failed`,
    },
    heading: 'Devices',
    states: {
      idle: 'idle',
      inUse: 'in use',
      stopping: 'may still be moving',
      notStopped: 'not stopped',
      unknown: 'unknown',
    },
    hasNoStop: 'no stop action',
    lastStopped: (ago: string) => `stopped ${ago}`,
    lastRan: (ago: string) => `stop ran ${ago}, but a script may still be driving it`,
    noSuchDevice: (id: string, ids: string[]) =>
      `There is no interlock named ${id}.${ids.length > 0 ? ` There are: ${ids.join(', ')}` : ''}`,
    nothingToHalt: 'No interlock in config.json has a stop action.',
    withoutApp: 'The app does not answer, so the stop is sent from here. No agent’s call is cancelled.',
    nameTheDevice: 'Name the interlock whose device you stopped.',
    useHalt: (id: string) => `${id} may still be moving. To stop it, run: belfry halt ${id}`,
    marked: (id: string) => `Noted: ${id} is stopped.`,
    stillOwed: (id: string) => `${id} may still be moving, and nothing will stop it until Belfry runs again.`,
    unread: (file: string) => `${file} cannot be read. If a device was being stopped, see that it is still.`,
    unsaved: (file: string, reason: string) =>
      `${file} cannot be written (${reason}), so a restart would forget which devices are in use.`,
    help: {
      halt: 'stop a device, or all of them, with the interlock’s stop action',
      interlock: 'the interlock’s id',
      byHand: 'send nothing: you have stopped it yourself, so its interlock may open',
    },
  },
  {
    why: ({ cause, check, reading }) =>
      ({
        check: `检查 ${check} 不正常：${reading}`,
        agent: '智能体已被停止',
        cancelled: '驱动它的调用被取消',
        timedOut: '驱动它的调用超时',
        died: '使用期间 DSH 意外退出',
        halt: '有人要求停止',
      })[cause],
    reading: { none: '没有最新读数', missing: '没有这项检查' },
    result: {
      stopped: (id) => `${id} 已停止。`,
      unseen: (id) => `${id} 的停止动作已成功。Belfry 无法得知驱动它的脚本是否仍在运行，请确认它保持静止。`,
      trying: (id, error) =>
        `${id} 可能仍在运动：${error === null ? '停止尚未确认' : `停止失败（${error}）`}。Belfry 会继续尝试。`,
      noStop: (id) => `${id} 未被停止：config.json 中它的联锁没有停止动作。`,
      gaveUp: (id) => `${id} 可能仍在运动：Belfry 尝试一小时后已放弃。`,
      failed: (id, error) => `${id} 可能仍在运动：停止失败（${error}）。`,
    },
    alert: {
      moving: (id) => `${id} 可能仍在运动`,
      notStopped: (id) => `${id} 未被停止`,
      mayRestart: (id) => `${id} 可能再次运动`,
      stray: '停止动作已成功，但 Belfry 无法终止智能体在别处（如通过 ssh 或在 tmux 中）启动的程序。',
      endStray: '请确认已没有程序在驱动它，然后确认此告警。',
      failure: (error) => `停止动作失败：${error}`,
      trying: '如果可以，请手动停止它。Belfry 会继续尝试，其联锁保持关闭。',
      look: '请确认它已停下，然后确认此告警。',
      gaveUp: 'Belfry 尝试一小时后已放弃，其联锁保持关闭。',
      actionGone: 'config.json 中已没有它的停止动作。',
      noStop: '驱动它的工作已被停止，但 config.json 中它的联锁没有停止动作。',
      advice: (id) => `请手动停止它，然后运行：belfry halt ${id} --by-hand`,
    },
    attempt: {
      stopped: (id) => `${id} 已停止`,
      unseen: (id) => `${id} 的停止动作已执行，但可能仍有脚本在驱动它`,
      sent: (id) => `${id} 的停止动作已执行，稍后再执行一次`,
      failed: (id, number) => `第 ${number} 次停止 ${id} 失败`,
    },
    heading: '设备',
    states: { idle: '空闲', inUse: '使用中', stopping: '可能仍在运动', notStopped: '未停止', unknown: '未知' },
    hasNoStop: '没有停止动作',
    lastStopped: (ago) => `${ago}已停止`,
    lastRan: (ago) => `${ago}已执行停止，但可能仍有脚本在驱动它`,
    noSuchDevice: (id, ids) => `没有名为 ${id} 的联锁。${ids.length > 0 ? `现有：${ids.join('、')}` : ''}`,
    nothingToHalt: 'config.json 中没有带停止动作的联锁。',
    withoutApp: '应用没有响应，因此直接从这里发送停止。智能体的调用不会被取消。',
    nameTheDevice: '请指明你已停止的设备所属的联锁。',
    useHalt: (id) => `${id} 可能仍在运动。要停止它，请运行：belfry halt ${id}`,
    marked: (id) => `已记录：${id} 已停止。`,
    stillOwed: (id) => `${id} 可能仍在运动；在 Belfry 再次运行之前，不会再尝试停止它。`,
    unread: (file) => `无法读取 ${file}。如果当时正在停止某台设备，请确认它已停下。`,
    unsaved: (file, reason) => `无法写入 ${file}（${reason}），重启后将忘记哪些设备正在使用。`,
    help: {
      halt: '用联锁的停止动作停止一台设备或全部设备',
      interlock: '联锁的 id',
      byHand: '不发送任何内容：你已亲手停止它，其联锁可以打开',
    },
  },
)
