import type { models as english } from '../en/models.ts';

export const models: typeof english = {
  title: '模型',
  scope: '每项任务同一时间只使用一个模型包。已安装的模型包保存在本浏览器中，不含患者数据。',
  install: '安装模型包',
  installing: (file) => `正在安装 ${file}…`,
  installed: (file) => `已安装 ${file}。`,
  notInstalled: (file) => `未能安装 ${file}。`,

  tasks: {
    lesion: { name: '照片病灶检测', purpose: '判断裂隙灯照片中有无角膜病灶。' },
    cause: {
      name: '根据照片判断病因',
      purpose: '判断活动性角膜炎为细菌性、真菌性、病毒性、阿米巴性还是非感染性。参照 DeepIK。',
    },
    'follow-up': {
      name: '根据两次就诊判断病因',
      purpose: '根据两张照片和初诊处方鉴别细菌性与真菌性。参照 KTBMC。',
    },
    signs: { name: '真菌感染体征', purpose: '判断裂隙灯下的体征是否提示真菌感染。' },
    keratoconus: {
      name: '圆锥角膜',
      purpose: '依据 Corvis ST 参数。一个模型包使用原论文的四项参数，另一个使用全部十项。',
    },
  },

  noPack: {
    cause:
      '当前没有使用病因模型包。DeepIK 的作者未公开权重或数据，因此没有内置模型。请用您已标注的照片训练，或安装他人提供的模型包。',
    'follow-up':
      '当前没有使用复诊模型包。KTBMC 的作者未公开权重或数据，因此没有内置模型。请用您自己的病例训练，或安装他人提供的模型包。',
    teach: '训练模型包',
    install: '安装模型包',
    example: '试用示例',
  },

  origins: { 'built-in': '内置', installed: '已安装', site: '本站默认', page: '由本页面指定' },
  installedOn: (date) =>
    `安装于 ${date.toLocaleString('zh-CN', { dateStyle: 'medium', timeStyle: 'short' })}`,
  version: (version) => `版本 ${version}`,
  inUse: '使用中',
  chosen: '已选用',
  auc: (name, auc) => `${name}：AUC ${auc.toFixed(2)}`,
  unreported: (name) => `${name}：证据不足，不予报告`,
  broken: '此模型包无法打开。',
  brokenInUse: '此模型包无法打开。在您改选其他模型包之前，该任务不会给出任何结果。',
  pinned: '本页面已为该任务指定模型包，因此这里不使用此模型包。',

  use: '使用',
  stop: '停用',
  export: '导出',
  remove: '删除',
  removeTitle: '删除此模型包？',
  removeWarning: (title) => `“${title}”将从本浏览器中删除。除非您留有它的文件，否则无法恢复。`,
  removeNow: '删除模型包',
  exportFirst: '先导出',
};
