import { megabytes } from '../en/format.ts';
import type { shell as english } from '../en/shell.ts';
import { ENGINES, percent } from './format.ts';

export const shell: typeof english = {
  privacy: '全部分析均在本机完成，不上传、不存储任何患者数据。',
  disclaimer: 'KeraScreen 是供研究使用的辅助决策工具，并非经认证的医疗器械。',
  translation: '中文由 AI 模型翻译，未经眼科医师审校；如有出入，以英文为准。',
  dropNow: '松开即可分析',
  close: '关闭',
  loading: '正在加载…',
  retry: '重试',
  percent,

  navigation: '筛查工具',
  pages: {
    home: '首页',
    photo: '照片',
    'work-up': '临床评估',
    'follow-up': '复诊',
    keratoconus: '圆锥角膜',
    report: '报告',
    models: '模型',
    teach: '训练',
  },
  pageFailed: '无法加载此页面。请检查网络连接后重试。',
  language: '语言',
  languageFailed: '无法加载该语言。请检查网络连接后重试。',

  intake: {
    reading: '正在读取文件…',
    noFiles: '未能从该位置读取任何文件。请直接选择文件。',
    manyCases: '同时收到了多个已保存的病例，因此均未打开。请逐个打开。',
    caseKept: '由于保留了当前患者，已保存的病例未被打开。',
    notOffered: (page) => `此处未提供“${page}”功能，因此部分文件未被接收。`,
  },

  engine: {
    label: '计算引擎',
    choices: { auto: '自动', cpu: 'CPU', webgpu: 'WebGPU', wonnx: 'wonnx' },
    running: (engine) => `运行于 ${ENGINES[engine]}`,
    starting: '正在启动',
    stopped: '未运行',
  },

  model: {
    downloading: ({ loaded, total }) =>
      `正在下载照片模型：${megabytes(loaded)} / ${megabytes(total)} MB`,
    preparing: '正在准备照片模型…',
    failed: '照片模型尚未就绪。',
  },

  card: {
    title: '模型卡',
    open: '模型卡（英文）',
    saveFigure: '保存为 SVG',
    saveNamed: (title) => `保存为 SVG：${title}`,
    inEnglish: '模型卡（含测试结果的图表）未经翻译，以下为英文原文。',
  },
};
