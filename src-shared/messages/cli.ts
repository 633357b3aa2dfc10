import { defineMessages } from './define'

export const cliMessages = defineMessages(
  {
    notRunning: 'Belfry is not running. Start it with "belfry", or with "belfry serve" on a machine with no desktop.',
    notAnswering: (url: string) => `Belfry at ${url} does not answer. "belfry doctor" says what to do.`,
    notTheUser: (home: string) =>
      `Only the user may do this, and the proof is writing to ${home}, which was refused. Is this a sandbox, or is that folder read-only?`,
    homeReadOnly: (home: string) =>
      `Belfry cannot write to its folder, ${home}: the file system is read-only. Make it writable, or set BELFRY_HOME to another folder, for DSH too.`,
    homeDenied: (home: string) =>
      `Belfry cannot write to its folder, ${home}: permission is denied. Check its owner and permissions, or set BELFRY_HOME to another folder, for DSH too.`,
    readOnly: (path: string) => `Cannot write to ${path}: the file system is read-only.`,
    alreadyRunning: (home: string, url: string) => `Belfry is already running for ${home}, at ${url}.`,
    shownAgain: 'Belfry is already running; its window is now shown.',
    signInHint: 'Run "belfry open" to sign a browser in.',
    portTaken: (port: number) => `Port ${port} is taken, so another one is used.`,
    badPort: 'A port is a whole number from 0 to 65535.',
    started: 'Belfry is running in the tray. You can close this terminal.',
    noDisplay: 'There is no display (DISPLAY and WAYLAND_DISPLAY are not set), so there can be no tray icon.',
    downloading: 'Downloading Electron…',
    noElectron: (cause: string) =>
      `Electron could not be had: ${cause}\n` +
      'Behind a firewall, set a mirror or a proxy and start again:\n' +
      '  ELECTRON_MIRROR=https://npmmirror.com/mirrors/electron/\n' +
      '  ELECTRON_GET_USE_PROXY=1 with HTTPS_PROXY=http://host:port',
    electronMissing: 'the electron package is not installed',
    downloaded: (megabytes: number) => `${megabytes} MB so far`,
    downloadUnreachable: 'its server could not be reached, or its certificate was refused',
    downloadBroken: 'the connection broke off during the download',
    downloadStalled: (minutes: number) => `nothing arrived for ${minutes} minutes`,
    noVcRuntime: (arch: string) =>
      'Electron was downloaded, but its unzipper could not start. It needs the Microsoft Visual C++ runtime.\n' +
      'Install that and start again. Nothing is downloaded twice:\n' +
      `  winget install Microsoft.VCRedist.2015+.${arch}`,
    noUnzipper: 'Electron was downloaded, but its unzipper does not run on this system.',
    appArmor:
      'The tray app did not start, because AppArmor keeps Electron from making its sandbox.\n' +
      'Allow that for this one program, then run belfry again:',
    noSandbox:
      'The tray app did not start, because this system keeps Electron from making its sandbox.\n' +
      'Give its helper the right to, then run belfry again:',
    electronFailed: (output: string) => `The tray app did not start:\n${output}`,
    servingInstead: 'Running "belfry serve" instead: the same monitor, with its dashboard in a browser.',
    signInNeedsTerminal:
      'No browser was signed in, because there is no terminal to show the PIN. Run "belfry open" in a terminal, or paste the address from "belfry open --print".',
    openInBrowser: 'Open this address in a browser. It works once, for ten minutes:',
    openingBrowser: 'Opening your browser. Use this address only if no page appears. It works once, for ten minutes:',
    quit: 'Belfry has ended.',
    stillRunning: (pid?: number) => `Belfry was asked to end, but is still running${pid ? ` as process ${pid}` : ''}.`,
    noAgent: 'No agent is in a state for that.',
    noSuchSession: (id: string) => `No live session has "${id}" in its id or title.`,
    chooseSession: 'Name a session by any part of its id or title that no other has, or pass --all:',
    commanded: { pause: 'Pauses at its next step', resume: 'Resumed', stop: 'Stopped' },
    headings: { checks: 'Checks', activity: 'Activity', sessions: 'Sessions', alerts: 'Alerts', problems: 'Problems' },
    checkStates: { ok: 'ok', failing: 'failing', unknown: 'unknown', disabled: 'disabled' },
    severities: { info: 'notice', warning: 'warning', critical: 'critical' },
    sessionStates: {
      running: 'running',
      waiting: 'waiting',
      waitingForCheck: 'waiting for a check',
      pausing: 'pausing',
      paused: 'paused',
      background: 'background job',
      idle: 'idle',
      ended: 'ended',
      lost: 'DSH died',
      unknown: 'unknown',
    },
    outcomes: { ok: 'ok', failed: 'failed', blocked: 'blocked', cancelled: 'cancelled', timedOut: 'timed out' },
    calls: (calls: number, outcomes: [name: string, count: number][]) =>
      `${calls} ${calls === 1 ? 'call' : 'calls'}${outcomes.length ? ':' : ''}${outcomes.map(([name, count]) => ` ${count} ${name}`).join(',')}`,
    tokens: (input: number, cached: number, output: number) =>
      `Tokens: ${input} input, ${cached} cached, ${output} output`,
    cost: (amount: string) => `Estimated cost: ${amount}`,
    unpriced: (models: string) => `Unpriced: ${models}`,
    dropped: (events: number) => `${events} events were dropped`,
    noSessions: 'None yet. If DSH is working, "belfry doctor" says why it is not seen.',
  },
  {
    notRunning: 'Belfry 未在运行。请用 "belfry" 启动；没有桌面的机器请用 "belfry serve"。',
    notAnswering: (url) => `${url} 上的 Belfry 没有响应。运行 "belfry doctor" 可查看处理办法。`,
    notTheUser: (home) =>
      `只有用户本人可以执行此操作，凭证是能写入 ${home}，但写入被拒绝。是否处于沙箱中，或该文件夹是只读的？`,
    homeReadOnly: (home) =>
      `Belfry 无法写入它的文件夹 ${home}：文件系统是只读的。请将其改为可写，或把 BELFRY_HOME 设为其他文件夹（DSH 也要同样设置）。`,
    homeDenied: (home) =>
      `Belfry 无法写入它的文件夹 ${home}：没有权限。请检查其所有者和权限，或把 BELFRY_HOME 设为其他文件夹（DSH 也要同样设置）。`,
    readOnly: (path) => `无法写入 ${path}：文件系统是只读的。`,
    alreadyRunning: (home, url) => `${home} 已有 Belfry 在运行，地址为 ${url}。`,
    shownAgain: 'Belfry 已在运行，现已显示它的窗口。',
    signInHint: '运行 "belfry open" 可让浏览器登录。',
    portTaken: (port) => `端口 ${port} 已被占用，改用其他端口。`,
    badPort: '端口应为 0 到 65535 的整数。',
    started: 'Belfry 已在托盘中运行，可以关闭此终端。',
    noDisplay: '没有图形显示（未设置 DISPLAY 和 WAYLAND_DISPLAY），无法显示托盘图标。',
    downloading: '正在下载 Electron…',
    noElectron: (cause) =>
      `无法获取 Electron：${cause}\n` +
      '如果网络受限，请设置镜像或代理后重新启动：\n' +
      '  ELECTRON_MIRROR=https://npmmirror.com/mirrors/electron/\n' +
      '  ELECTRON_GET_USE_PROXY=1 并设置 HTTPS_PROXY=http://host:port',
    electronMissing: '未安装 electron 包',
    downloaded: (megabytes) => `已下载 ${megabytes} MB`,
    downloadUnreachable: '无法连接下载服务器，或其证书不受信任',
    downloadBroken: '下载过程中连接中断',
    downloadStalled: (minutes) => `已有 ${minutes} 分钟没有收到数据`,
    noVcRuntime: (arch) =>
      'Electron 已下载，但它的解压程序无法启动，需要 Microsoft Visual C++ 运行库。\n' +
      '请安装后重新启动，不会再次下载：\n' +
      `  winget install Microsoft.VCRedist.2015+.${arch}`,
    noUnzipper: 'Electron 已下载，但它的解压程序无法在本系统上运行。',
    appArmor: '托盘应用未能启动：AppArmor 不允许 Electron 创建沙箱。\n请只为这个程序放行，然后重新运行 belfry：',
    noSandbox: '托盘应用未能启动：本系统不允许 Electron 创建沙箱。\n请为它的辅助程序授权，然后重新运行 belfry：',
    electronFailed: (output) => `托盘应用未能启动：\n${output}`,
    servingInstead: '改为运行 "belfry serve"：监控功能相同，仪表盘在浏览器中查看。',
    signInNeedsTerminal:
      '没有可以显示 PIN 码的终端，因此没有让浏览器登录。请在终端中运行 "belfry open"，或把 "belfry open --print" 给出的地址粘贴到浏览器。',
    openInBrowser: '请在浏览器中打开以下地址。它十分钟内有效，只能使用一次：',
    openingBrowser: '正在打开浏览器。只有页面没有出现时，才需要使用以下地址。它十分钟内有效，只能使用一次：',
    quit: 'Belfry 已退出。',
    stillRunning: (pid) => `已要求 Belfry 退出，但它仍在运行${pid ? `（进程 ${pid}）` : ''}。`,
    noAgent: '没有处于相应状态的智能体。',
    noSuchSession: (id) => `没有 ID 或标题中含有 "${id}" 的活动会话。`,
    chooseSession: '请用 ID 或标题中独有的一段指定一个会话，或加上 --all：',
    commanded: { pause: '将在下一步暂停', resume: '已继续', stop: '已停止' },
    headings: { checks: '检查', activity: '活动', sessions: '会话', alerts: '告警', problems: '问题' },
    checkStates: { ok: '正常', failing: '异常', unknown: '未知', disabled: '已停用' },
    severities: { info: '提示', warning: '警告', critical: '严重' },
    sessionStates: {
      running: '工作中',
      waiting: '等你处理',
      waitingForCheck: '等待检查恢复',
      pausing: '正在暂停',
      paused: '已暂停',
      background: '后台任务',
      idle: '空闲',
      ended: '已结束',
      lost: 'DSH 意外退出',
      unknown: '未知',
    },
    outcomes: { ok: '成功', failed: '失败', blocked: '被拦截', cancelled: '已取消', timedOut: '超时' },
    calls: (calls, outcomes) =>
      `${calls} 次调用${outcomes.length ? '：' : ''}${outcomes.map(([name, count]) => `${name} ${count}`).join('，')}`,
    tokens: (input, cached, output) => `Token：输入 ${input}，缓存 ${cached}，输出 ${output}`,
    cost: (amount) => `估算费用：${amount}`,
    unpriced: (models) => `未定价：${models}`,
    dropped: (events) => `已丢弃 ${events} 个事件`,
    noSessions: '暂无。如果 DSH 正在工作却没有显示，请运行 "belfry doctor" 查找原因。',
  },
)
