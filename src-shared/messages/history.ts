import { defineMessages } from './define'

export const historyMessages = defineMessages(
  {
    full: (file: string) =>
      `The disk that holds ${file} is full, so history is not being saved. Monitoring goes on, and saving resumes once there is room.`,
    newer: (file: string) =>
      `${file} was written by a newer Belfry and has been left as it is. Monitoring goes on, but no history is saved. Update Belfry, or move that file away and restart.`,
    failed: (file: string, reason: string) => `History cannot be saved to ${file}: ${reason}. Monitoring goes on.`,
    behind:
      'Belfry cannot take any more events from an agent until the earlier ones are saved, so it is not being watched. Its events wait in DSH.',
    setAside: (file: string) =>
      `The history file was damaged, so a new one was started. The old one is kept as ${file}.`,
  },
  {
    full: (file) => `${file} 所在的磁盘已满，历史记录暂未保存。监控仍在继续，腾出空间后会自动恢复保存。`,
    newer: (file) =>
      `${file} 由更新版本的 Belfry 写入，未作任何改动。监控仍在继续，但不会保存历史记录。请升级 Belfry，或移走该文件后重启。`,
    failed: (file, reason) => `无法将历史记录保存到 ${file}：${reason}。监控仍在继续。`,
    behind: '在之前的事件保存之前，Belfry 无法再接收某个智能体的事件，因此它目前不受监控。它的事件暂存在 DSH 中。',
    setAside: (file) => `历史记录文件已损坏，已改用新文件。原文件保留为 ${file}。`,
  },
)
