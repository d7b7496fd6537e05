import type { device as english } from '../en/device.ts';

export const device: typeof english = {
  offline: {
    saving: (percent) => `正在保存以供离线使用：${percent}%`,
    paused: '尚未完成离线保存，正在等待网络连接。',
    full: '未能保存以供离线使用。请释放本机存储空间后刷新。',
    outdated: '更新后才能离线使用 KeraScreen。',
    ready: '可离线使用',
    unavailable: '离线使用需要 HTTPS，且浏览器须允许存储。',
  },
  install: '安装',
  benchmark: '测试本设备速度（英文页面）',
  update: {
    available: '新版本已就绪。',
    take: '更新并刷新',
    inCase: '更新会刷新页面。请先完成当前病例，再点击“新患者”。',
    otherWindows: '请先关闭其他 KeraScreen 标签页和窗口：其中可能还有病例。',
  },
  diagnostics: {
    copy: '复制运行信息',
    title: '运行信息',
    copied: '已复制。请粘贴到故障报告中，其中不含患者数据。',
    copyByHand: '请选中以下文字并复制到故障报告中，其中不含患者数据。',
  },
};
