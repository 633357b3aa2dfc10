import { defineMessages } from './define'

export const historyMessages = defineMessages(
  {
    unavailable: 'The history is not available',
    full: (file: string) =>
      `The disk that holds ${file} is full, so history is not being saved. Monitoring goes on, and saving resumes once there is room.`,
    newer: (file: string) =>
      `${file} was written by a newer Belfry and has been left as it is. Monitoring goes on, but no history is saved. Update Belfry, or move that file away and restart.`,
    failed: (file: string, reason: string) => `History cannot be saved to ${file}: ${reason}. Monitoring goes on.`,
    behind:
      'Belfry cannot take any more events from an agent until the earlier ones are saved, so it is not being watched. Its events wait in DSH.',
    lost: (file: string) =>
      `${file} was deleted, emptied or replaced, so the history that it held is gone. Saving goes on. To bring back a copy, quit Belfry first.`,
    overQuota: (folder: string) =>
      `A plugin with no file in ${folder} has sent more than its quota, so some of its events were dropped or not saved. Either DSH cannot write there, or another program is using the link token.`,
    setAside: (file: string) =>
      `The history file was damaged, so a new one was started. The old one is kept as ${file}.`,
  },
  {
    unavailable: '历史记录暂时不可用',
    full: (file) => `${file} 所在的磁盘已满，历史记录暂未保存。监控仍在继续，腾出空间后会自动恢复保存。`,
    newer: (file) =>
      `${file} 由更新版本的 Belfry 写入，未作任何改动。监控仍在继续，但不会保存历史记录。请升级 Belfry，或移走该文件后重启。`,
    failed: (file, reason) => `无法将历史记录保存到 ${file}：${reason}。监控仍在继续。`,
    behind: '在之前的事件保存之前，Belfry 无法再接收某个智能体的事件，因此它目前不受监控。它的事件暂存在 DSH 中。',
    lost: (file) =>
      `${file} 已被删除、清空或替换，其中的历史记录已丢失。新的记录会继续保存。如需恢复备份，请先退出 Belfry。`,
    overQuota: (folder) =>
      `某个插件在 ${folder} 中没有暂存文件，且发送量已超出配额，部分事件被丢弃或未保存。可能是 DSH 无法写入该目录，或有其他程序在使用连接令牌。`,
    setAside: (file) => `历史记录文件已损坏，已改用新文件。原文件保留为 ${file}。`,
  },
)
