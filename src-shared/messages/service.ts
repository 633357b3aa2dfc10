import { defineMessages } from './define'

export const serviceMessages = defineMessages(
  {
    help: {
      relay: 'Join standard input and output to this computer’s Belfry, for another computer to show it',
      service: 'Keep "belfry serve" running, as a systemd user service',
      install: 'Set the service up, and start it',
      remove: 'Stop the service, and remove it',
    },
    noSystemd:
      'This computer has no systemd, so nothing was changed. Have its own service manager run "belfry serve", or let the tray app start at login.',
    noManager: (said: string) =>
      `systemd is not running for this user, so nothing was changed: ${said}\n` +
      'Log in as this user directly, not through su or sudo. In WSL, put systemd=true under [boot] in /etc/wsl.conf, and restart it.',
    notOurs: (file: string) => `${file} was not written by this command, so it is left as it is. Move it away first.`,
    badPath: (path: string) => `A service cannot use a path with a line break or another control character: ${path}`,
    failed: (command: string, said: string) => `"${command}" failed: ${said}`,
    written: (file: string) => `Wrote ${file}`,
    running: (home: string) => `The service is running Belfry in ${home}.`,
    silent: 'The service was started, but Belfry does not answer. See why with: journalctl --user -u belfry',
    runningApart:
      'Belfry is running already, outside the service. To hand over now: belfry quit && systemctl --user start belfry',
    lingers: 'It also starts with the computer, and goes on while you are logged out.',
    noLinger: (user: string) =>
      `It will stop when you log out, and not start with the computer, until you run: sudo loginctl enable-linger ${user}`,
    none: 'There is no service to remove.',
    removed: 'The service is stopped and removed. Belfry’s settings and history are kept.',
  },
  {
    help: {
      relay: '把标准输入输出接到本机的 Belfry，供另一台电脑查看',
      service: '以 systemd 用户服务的形式保持 "belfry serve" 运行',
      install: '安装并启动服务',
      remove: '停止并移除服务',
    },
    noSystemd:
      '这台电脑没有 systemd，未做任何更改。请用它自己的服务管理器运行 "belfry serve"，或让托盘应用在登录时启动。',
    noManager: (said) =>
      `systemd 没有为此用户运行，未做任何更改：${said}\n` +
      '请直接以此用户登录，不要通过 su 或 sudo。在 WSL 中，请在 /etc/wsl.conf 的 [boot] 下写入 systemd=true，然后重启 WSL。',
    notOurs: (file) => `${file} 不是本命令写入的，因此保持不变。请先把它移走。`,
    badPath: (path) => `服务不能使用含有换行或其他控制字符的路径：${path}`,
    failed: (command, said) => `"${command}" 失败：${said}`,
    written: (file) => `已写入 ${file}`,
    running: (home) => `服务正在 ${home} 中运行 Belfry。`,
    silent: '服务已启动，但 Belfry 没有响应。可用此命令查看原因：journalctl --user -u belfry',
    runningApart: 'Belfry 已在服务之外运行。若要现在交给服务：belfry quit && systemctl --user start belfry',
    lingers: '它还会随电脑启动，并在你注销后继续运行。',
    noLinger: (user) => `它会在你注销时停止，也不会随电脑启动，除非运行：sudo loginctl enable-linger ${user}`,
    none: '没有可移除的服务。',
    removed: '服务已停止并移除。Belfry 的设置和历史记录均已保留。',
  },
)
