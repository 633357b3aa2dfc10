import { defineMessages } from './define'

export const popupMessages = defineMessages(
  {
    open: 'Open',
    openDashboard: 'Open dashboard',
    lastHour: 'Last hour',
    agents: 'Agents',
    stopped: 'stopped ',
    stopRan: 'stop sent ',
    more: (count: number) => `${count} more`,
    noSession: 'No recent sessions. Give DSH a task and it will show here.',
    showHow: 'Set up…',
    noCalls: 'No call has ended in the last hour.',
    latency: 'Latency p95',
    loss: 'Loss',
    checksOk: (ok: number, all: number) => `${ok} of ${all} OK`,
  },
  {
    open: '打开',
    openDashboard: '打开仪表盘',
    lastHour: '最近 1 小时',
    agents: '智能体',
    stopped: '已停止 · ',
    stopRan: '已发送停止 · ',
    more: (count) => `还有 ${count} 项`,
    noSession: '最近没有会话。给 DSH 布置任务后会显示在这里。',
    showHow: '去设置…',
    noCalls: '最近 1 小时没有调用结束。',
    latency: '延迟 p95',
    loss: '丢失率',
    checksOk: (ok, all) => `${ok} / ${all} 项正常`,
  },
)
