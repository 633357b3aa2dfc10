import type { FaultKind } from '../control'
import { formatAgo, formatSpan } from '../format'
import { SECOND } from '../time'
import { defineMessages } from './define'

/** What the control loop and the rules say to the model, and to the person whom DSH asks. Arguments come quoted. */
export const controlModelMessages = defineMessages(
  {
    failing: (count: number, call: string) => `${count} of the latest calls failed. The last was ${call}.`,
    stuck: (call: string) => `You are repeating calls and getting the same results. The last was ${call}.`,
    stuckAdvice: 'Try a different approach, or stop and tell the user what is in the way.',
    error: (error: string) => `Its error: ${error}.`,
    checkFailing: (id: string, seconds: number, reason: string) =>
      `Check ${id} began failing ${formatAgo(seconds * SECOND, 'en')} (${reason}), which may be the cause.`,
    advice: {
      'sandbox-denied': 'Work inside the workspace, or ask the user for access.',
      refused: 'It was refused: do not retry it or work around it. Do other work, or tell the user.',
      'not-found': 'Confirm that the path, command or tool exists before using it.',
      'edit-no-match': 'Read the file again and copy the text to replace exactly.',
      'edit-ambiguous': 'Include more surrounding lines, so that the text to replace is unique.',
      network: 'Confirm that the host is reachable before trying again.',
      'param-invalid': 'Read what the tool requires, and correct the call.',
      timeout: 'Run a smaller piece, or run it in the background.',
      'exit-code': 'Read the error and test one assumption before trying again.',
      other: 'Read the error and test one assumption before trying again.',
    } satisfies Record<FaultKind, string>,
    valveAdvice: (calls: number, limit: number) =>
      `Your last step made ${calls} calls while many are failing. Make at most ${limit} per step, and read the results first.`,
    valveRefusal: (limit: number) =>
      `Not run: while many calls are failing, Belfry allows ${limit} per step. Read the other results, then send it again if it is still needed.`,
    hazard: {
      forcePush: 'a force push without a lease',
      hardReset: 'a hard reset',
      gitClean: 'git clean',
      recursiveDelete: 'a recursive delete that may reach beyond the contents of the workspace and the temp folder',
      unreadable: 'a command that is nested too deeply to read',
    },
    askBuiltIn: (hazard: string, command: string) => `Belfry: this cannot be undone. It is ${hazard}: ${command}.`,
    askRule: (rule: string, call: string) => `Belfry rule ${rule} asks before ${call}.`,
    denied: (rule: string) => `Not run: the user's Belfry rule ${rule} forbids this call.`,
    interlocked: (rule: string) => `Not run: the user's Belfry interlock ${rule} is holding this call.`,
    dontCircumvent: 'Do not work around it. Tell the user if it is in your way.',
    nobodyToAsk: (rule: string) =>
      `Not run: the user's Belfry rule ${rule} needs a person's approval, and nobody can be asked in this session.`,
    notApproved: (rule: string) => `Not run: the user did not approve this call (Belfry rule ${rule}).`,
    advised: (rule: string, call: string) => `The user's rule ${rule} matched ${call}.`,
    retryAdvice: 'Such calls can be flaky: set a timeout, and retry at most twice.',
    generalAdvice: 'Take care with such calls, and check their results.',
    tooSlow: 'Its pattern could not be tested in time.',
    gateBroke: "Not run: Belfry could not test this call against the user's rules.",
    unattended: 'Nobody could be asked.',
    approved: 'Approved',
    rejected: 'Not approved',
    reading: {
      appClosed: (id: string) => `Check ${id} must be ok, but the Belfry app is not running.`,
      missing: (id: string) => `Check ${id} must be ok, but there is no check with that id.`,
      old: (id: string, seconds: number) =>
        `Check ${id} must be ok, but its last reading is ${formatSpan(seconds * SECOND, 'en')} old.`,
      unknown: (id: string, cause: string) => `Check ${id} must be ok, but its state is unknown (${cause}).`,
      disabled: (id: string) => `Check ${id} must be ok, but it is disabled.`,
      failing: (id: string, reasons: string) => `Check ${id} must be ok, but it is failing: ${reasons}.`,
      data: (data: string) => `Last reading: ${data}.`,
    },
  },
  {
    failing: (count, call) => `最近有 ${count} 次调用失败，最后一次是 ${call}。`,
    stuck: (call) => `你在重复调用，结果却没有变化。最后一次是 ${call}。`,
    stuckAdvice: '请换一种做法，或停下来告诉用户卡在哪里。',
    error: (error) => `错误：${error}。`,
    checkFailing: (id, seconds, reason) =>
      `检查 ${id} 在 ${formatAgo(seconds * SECOND, 'zh-CN')}开始异常（${reason}），可能是原因。`,
    advice: {
      'sandbox-denied': '请在工作区内操作，或向用户申请权限。',
      refused: '该调用被拒绝：不要重试，也不要绕过。请先做其他工作，或告诉用户。',
      'not-found': '请先确认路径、命令或工具确实存在。',
      'edit-no-match': '请重新读取文件，并原样复制要替换的文本。',
      'edit-ambiguous': '请多带几行上下文，使要替换的文本唯一。',
      network: '请先确认主机可达，再重试。',
      'param-invalid': '请查看工具的要求，并修正调用。',
      timeout: '请缩小任务，或改在后台运行。',
      'exit-code': '请先阅读错误信息、验证一个假设，再重试。',
      other: '请先阅读错误信息、验证一个假设，再重试。',
    },
    valveAdvice: (calls, limit) =>
      `失败较多时，你上一步仍发起了 ${calls} 次调用。每步请不超过 ${limit} 次，并先看结果。`,
    valveRefusal: (limit) =>
      `未执行：失败较多时，Belfry 每步只允许 ${limit} 次调用。请先看其他结果，仍有需要再重新发起。`,
    hazard: {
      forcePush: '不带 lease 的强制推送',
      hardReset: '硬重置',
      gitClean: 'git clean',
      recursiveDelete: '可能超出工作区和临时目录内容的递归删除',
      unreadable: '嵌套过深、无法解析的命令',
    },
    askBuiltIn: (hazard, command) => `Belfry：此操作无法撤销（${hazard}）：${command}。`,
    askRule: (rule, call) => `Belfry 规则 ${rule} 要求先确认：${call}。`,
    denied: (rule) => `未执行：用户的 Belfry 规则 ${rule} 禁止此调用。`,
    interlocked: (rule) => `未执行：用户的 Belfry 联锁 ${rule} 拦下了此调用。`,
    dontCircumvent: '不要绕过它。如果因此受阻，请告诉用户。',
    nobodyToAsk: (rule) => `未执行：用户的 Belfry 规则 ${rule} 需要人工批准，但本会话中无人可问。`,
    notApproved: (rule) => `未执行：用户未批准此调用（Belfry 规则 ${rule}）。`,
    advised: (rule, call) => `${call} 命中了用户的规则 ${rule}。`,
    retryAdvice: '这类调用可能不稳定：请设置超时，最多重试两次。',
    generalAdvice: '请谨慎使用这类调用，并核对结果。',
    tooSlow: '其表达式未能在限定时间内完成匹配。',
    gateBroke: '未执行：Belfry 无法按用户的规则检查此调用。',
    unattended: '无人可问。',
    approved: '已批准',
    rejected: '未批准',
    reading: {
      appClosed: (id) => `检查 ${id} 必须正常，但 Belfry 应用未运行。`,
      missing: (id) => `检查 ${id} 必须正常，但没有这项检查。`,
      old: (id, seconds) => `检查 ${id} 必须正常，但最近的读数已是 ${formatAgo(seconds * SECOND, 'zh-CN')}的。`,
      unknown: (id, cause) => `检查 ${id} 必须正常，但其状态未知（${cause}）。`,
      disabled: (id) => `检查 ${id} 必须正常，但它已停用。`,
      failing: (id, reasons) => `检查 ${id} 必须正常，但它目前异常：${reasons}。`,
      data: (data) => `最近读数：${data}。`,
    },
  },
)
