import { defineMessages } from './define'

const keyFileKind = (type: string) => /ed25519|ecdsa/.exec(type)?.[0] ?? 'rsa'

/** The reasons that hardware, SSH and MQTT checks give. */
export const deviceMessages = defineMessages(
  {
    noBattery: 'no battery was found',
    noTemperature: 'no temperature sensor was found',
    noTemperatureOnWindows: 'no sensor answered; most Windows PCs show it only to an administrator, or not at all',
    noTemperatureOnMac: 'macOS shows its sensors only through the optional macos-smc package',
    noGpu: 'nvidia-smi was not found, and no other GPU reports its load',
    noGpuFigures: 'nvidia-smi reports every value as N/A',
    gpuFailed: (cause: string) => `nvidia-smi failed: ${cause}`,
    noProcessList: 'the system did not list its processes',
    noPortList: 'the system did not list its ports (on Linux this needs ss or netstat)',
    noDiskSize: (path: string) => `df gave no size for ${path}`,
    noInterface: 'no network interface reports its traffic',
    unknownInterface: (name: string) => `there is no network interface named ${name}`,
    noSuchPath: (path: string) => `${path} does not exist`,
    sensorSlow: 'it has not answered in time',

    unreachable: (target: string, cause: string) => `${target}: ${cause}`,
    noAnswer: (target: string) => `${target} did not answer in time`,
    connectionLost: (target: string) => `the connection to ${target} was lost`,
    unreadableFile: (path: string, cause: string) => `cannot read ${path}: ${cause}`,

    configNeedsCommand: (setting: string, file: string) =>
      `${file} has "${setting}" for this host, which Belfry does not run; use ProxyJump, or set "sshConfig": false and give the address in the check`,
    configTooDeep: (setting: string, limit: number) => `${setting} in the SSH config goes more than ${limit} deep`,
    hostKeyUnknown: (host: string, fingerprint: string) =>
      `the host key of ${host} is not known: ${fingerprint}. Accept it on the Checks page or with "belfry check", or connect once with ssh`,
    hostKeyChanged: (host: string, fingerprint: string, file: string) =>
      `the host key of ${host} has changed to ${fingerprint}. If the host was reinstalled, remove the old key: ssh-keygen -R "${host}" -f "${file}"`,
    hostKeyRevoked: (host: string, fingerprint: string) => `the host key of ${host} is revoked: ${fingerprint}`,
    hostKeyNotPinned: (host: string, fingerprint: string) =>
      `the host key of ${host} is ${fingerprint}, not the one in "hostKey"`,
    hostKeyTitle: (host: string) => `Is this the key of ${host}?`,
    hostKeyText: (type: string) =>
      `Belfry has not met this host before and has sent it no credentials. Accept only if the host shows the same ${type} fingerprint when you run there: ssh-keygen -lf /etc/ssh/ssh_host_${keyFileKind(type)}_key.pub`,
    hostKeyAction: 'Accept host key',
    hostKeyGone: 'This host key is no longer the one waiting. Run the check and look at its fingerprint again.',
    keyEncrypted: (path: string) => `${path} is encrypted: add it to your agent with ssh-add, or set "passphrase"`,
    keyPassphraseWrong: (path: string) => `the passphrase does not open ${path}`,
    keyIsPublic: (path: string) => `${path} is a public key: name the private key, or add that to your agent`,
    keyUnsupported: (path: string) =>
      `${path} is not an Ed25519, ECDSA or RSA private key in OpenSSH or PEM format (PuTTYgen exports one under Conversions)`,
    loginRefused: (target: string) => `${target} refused the login`,
    passwordRefused: (target: string) => `${target} refused the password`,
    noPasswordLogin: (target: string) => `${target} takes no password, or only after a key that it accepts`,
    wantsPassword: (target: string) => `${target} wants a password, so set "password"`,
    alsoWantsPassword: (target: string) => `${target} accepted the key and also wants a password, so set "password"`,
    alsoWantsKey: (target: string) =>
      `${target} accepted the password and also wants a key: set "keyFile", or run ssh-add`,
    keyAfterPasswordRefused: (target: string) => `${target} accepted the password, but not the key that it also wants`,
    asksMore: (target: string, what: string) => `${target} asks for more than Belfry can give: "${what}"`,
    passwordExpired: (target: string) => `the password of ${target} has expired: log in with ssh and choose a new one`,
    noCredentials: (target: string) =>
      `there is no key to offer to ${target}: set "keyFile" or "password", or run ssh-add`,
    retryHeld: (cause: string, minutes: number) =>
      `${cause}. To avoid a lock-out the next try is within ${minutes} min, on Run now, or when the login details change`,
    stillRunning: 'the command is still running on the host from an earlier run, and was not started again',
    noSession: (target: string) => `${target} had no free session in time`,
    commandTimedOut: 'the command did not finish in time',
    outputTooLarge: (mebibytes: number) => `the command printed more than ${mebibytes} MiB`,
    notLinux: 'the host has no Linux /proc to read; give the check a "command"',

    brokerUrl: 'the URL must look like mqtt://host:1883 or mqtts://host:8883',
    brokerNotTls: 'certificate settings need an mqtts:// url',
    topicInvalid: 'in a topic, + must fill a whole level and # must be the last level',
    brokerRefusedLogin: (target: string) => `${target} refused the user name or password`,
    brokerRefusedTopic: (topic: string) => `the broker refused the subscription to ${topic}`,
    noMessage: (topic: string, time: string) => `no message on ${topic} in ${time} of listening`,
    ageUnknown: (topic: string) => `the message on ${topic} was kept by the broker, so its age is not known`,
    messageOld: (seconds: number, limit: number) =>
      `the latest message is ${seconds} s old, and the limit is ${limit} s`,
    messageTooLarge: (mebibytes: number) => `the latest message is larger than ${mebibytes} MiB`,
  },
  {
    noBattery: '未发现电池',
    noTemperature: '未发现温度传感器',
    noTemperatureOnWindows: '传感器没有响应；多数 Windows 电脑只对管理员提供温度，或完全不提供',
    noTemperatureOnMac: 'macOS 需要另装 macos-smc 包才能读取传感器',
    noGpu: '未找到 nvidia-smi，也没有其他 GPU 报告负载',
    noGpuFigures: 'nvidia-smi 报告的数值全部为 N/A',
    gpuFailed: (cause) => `nvidia-smi 运行失败：${cause}`,
    noProcessList: '系统没有返回进程列表',
    noPortList: '系统没有返回端口列表（Linux 上需要 ss 或 netstat）',
    noDiskSize: (path) => `df 没有给出 ${path} 的容量`,
    noInterface: '没有网络接口报告流量',
    unknownInterface: (name) => `没有名为 ${name} 的网络接口`,
    noSuchPath: (path) => `${path} 不存在`,
    sensorSlow: '未在规定时间内响应',

    unreachable: (target, cause) => `${target}：${cause}`,
    noAnswer: (target) => `${target} 未在规定时间内响应`,
    connectionLost: (target) => `与 ${target} 的连接已断开`,
    unreadableFile: (path, cause) => `无法读取 ${path}：${cause}`,

    configNeedsCommand: (setting, file) =>
      `${file} 为此主机设置了 "${setting}"，Belfry 不会执行它；请改用 ProxyJump，或设置 "sshConfig": false 并在检查中直接填写地址`,
    configTooDeep: (setting, limit) => `SSH 配置中的 ${setting} 嵌套超过 ${limit} 层`,
    hostKeyUnknown: (host, fingerprint) =>
      `${host} 的主机密钥尚未确认：${fingerprint}。请在“检查”页面或用 "belfry check" 接受，或先用 ssh 连接一次`,
    hostKeyChanged: (host, fingerprint, file) =>
      `${host} 的主机密钥已变为 ${fingerprint}。如果该主机重装过，请删除旧的记录：ssh-keygen -R "${host}" -f "${file}"`,
    hostKeyRevoked: (host, fingerprint) => `${host} 的主机密钥已被吊销：${fingerprint}`,
    hostKeyNotPinned: (host, fingerprint) => `${host} 的主机密钥指纹是 ${fingerprint}，与 "hostKey" 不符`,
    hostKeyTitle: (host) => `这是 ${host} 的密钥吗？`,
    hostKeyText: (type) =>
      `Belfry 第一次连接这台主机，尚未发送任何凭据。请在该主机上运行以下命令，确认 ${type} 指纹一致后再接受：ssh-keygen -lf /etc/ssh/ssh_host_${keyFileKind(type)}_key.pub`,
    hostKeyAction: '接受主机密钥',
    hostKeyGone: '待确认的已不是这把主机密钥。请重新运行检查并再次核对指纹。',
    keyEncrypted: (path) => `${path} 已加密：请用 ssh-add 加入 ssh-agent，或设置 "passphrase"`,
    keyPassphraseWrong: (path) => `口令无法解开 ${path}`,
    keyIsPublic: (path) => `${path} 是公钥：请指定私钥，或把私钥加入 ssh-agent`,
    keyUnsupported: (path) =>
      `${path} 不是 OpenSSH 或 PEM 格式的 Ed25519、ECDSA 或 RSA 私钥（PuTTYgen 可在 Conversions 菜单中导出）`,
    loginRefused: (target) => `${target} 拒绝了登录`,
    passwordRefused: (target) => `${target} 拒绝了该密码`,
    noPasswordLogin: (target) => `${target} 不接受密码，或要求先提供它认可的密钥`,
    wantsPassword: (target) => `${target} 需要密码：请设置 "password"`,
    alsoWantsPassword: (target) => `${target} 接受了密钥，但还需要密码：请设置 "password"`,
    alsoWantsKey: (target) => `${target} 接受了密码，但还需要密钥：请设置 "keyFile"，或运行 ssh-add`,
    keyAfterPasswordRefused: (target) => `${target} 接受了密码，但没有接受它同时要求的密钥`,
    asksMore: (target, what) => `${target} 还要求 Belfry 无法提供的信息：“${what}”`,
    passwordExpired: (target) => `${target} 的密码已过期：请用 ssh 登录并设置新密码`,
    noCredentials: (target) => `没有可用于 ${target} 的密钥：请设置 "keyFile" 或 "password"，或运行 ssh-add`,
    retryHeld: (cause, minutes) =>
      `${cause}。为避免账号被锁，将在 ${minutes} 分钟内、点击“立即运行”或登录信息变更后重试`,
    stillRunning: '上一次的命令仍在主机上运行，本次没有再启动',
    noSession: (target) => `${target} 在规定时间内没有空闲会话`,
    commandTimedOut: '命令未在规定时间内结束',
    outputTooLarge: (mebibytes) => `命令输出超过了 ${mebibytes} MiB`,
    notLinux: '该主机没有可读取的 Linux /proc，请为检查设置 "command"',

    brokerUrl: '网址应形如 mqtt://host:1883 或 mqtts://host:8883',
    brokerNotTls: '证书设置需要使用 mqtts:// 地址',
    topicInvalid: '主题中的 + 必须独占一级，# 只能是最后一级',
    brokerRefusedLogin: (target) => `${target} 拒绝了该用户名或密码`,
    brokerRefusedTopic: (topic) => `服务器拒绝订阅 ${topic}`,
    noMessage: (topic, time) => `已监听 ${time}，${topic} 上没有消息`,
    ageUnknown: (topic) => `${topic} 上的是服务器保留的消息，无法得知其发布时间`,
    messageOld: (seconds, limit) => `最新消息已是 ${seconds} 秒前，上限为 ${limit} 秒`,
    messageTooLarge: (mebibytes) => `最新消息超过了 ${mebibytes} MiB`,
  },
)

export type DeviceMessages = (typeof deviceMessages)['en']
