import { defineMessages } from './define'

export const signInMessages = defineMessages(
  {
    held: 'Signing you in. This takes a few seconds…',
    pinTitle: 'Type the PIN from your terminal',
    pinHelp: 'It was printed with this page’s address. Other programs can see the address, but not the PIN.',
    pin: 'PIN',
    wrongPin: 'That is not the PIN. Try again.',
    pinLine: (pin: string) => `If the page asks for a PIN, type: ${pin}`,
    runThis: 'Run this in a terminal:',
    signedOut: {
      title: 'This page is signed out',
      help: 'A sign-in lasts until Belfry restarts or you close its last tab. You will come back to the page you were on.',
    },
    refused: {
      used: { title: 'This link no longer works', help: 'A sign-in link works once, for ten minutes.' },
      twice: {
        title: 'A sign-in link was used twice',
        help: 'Nobody is signed in with it now. If you did not open it twice, another program on this computer read it, perhaps an agent.',
      },
      tooManyPins: { title: 'Too many wrong PINs', help: 'This link no longer works.' },
      unanswered: { title: 'Belfry did not answer', help: 'If it has stopped, start it again first.' },
    },
  },
  {
    held: '正在登录，需要几秒钟…',
    pinTitle: '请输入终端里显示的 PIN 码',
    pinHelp: '它和本页地址一起显示在终端里。其他程序能看到地址，但看不到 PIN 码。',
    pin: 'PIN 码',
    wrongPin: 'PIN 码不对，请重试。',
    pinLine: (pin) => `如果页面要求 PIN 码，请输入：${pin}`,
    runThis: '请在终端中运行：',
    signedOut: {
      title: '此页面未登录',
      help: '重启 Belfry 或关闭最后一个标签页后，登录即失效。重新登录后会回到之前的页面。',
    },
    refused: {
      used: { title: '此链接已失效', help: '登录链接十分钟内有效，只能使用一次。' },
      twice: {
        title: '有登录链接被使用了两次',
        help: '通过它的登录已全部作废。如果不是你打开了两次，那就是这台电脑上的其他程序（可能是智能体）读到了它。',
      },
      tooManyPins: { title: 'PIN 码错误次数过多', help: '此链接已失效。' },
      unanswered: { title: 'Belfry 没有响应', help: '如果它已退出，请先重新启动。' },
    },
  },
)
