import type { evaluation as english } from '../en/evaluation.ts';
import { percent } from './format.ts';

export const evaluation: typeof english = {
  saveCard: '将结果保存为文本',
  savePredictions: '将预测结果保存为 CSV',
  withNames: '包含文件名或编号（可能暴露患者身份）',
  map: '照片的聚类情况',
  screenOnly: '仅在此处显示，绝不写入模型包。',
  mistakes: (many) => `${many} 个错误答案`,
  mistakesHint: '把握最大的排在最前。请逐一核对标签是否有误。',
  labelled: (label) => `标签：${label}`,
  called: (answer, probability) => `答案：${answer}，${percent(probability)}`,
  more: '显示更多',

  test: {
    title: '用您自己的患者测试模型',
    purpose: '请使用模型未学习过的已标注病例。数据不会离开本机，也不会被存储。',
    pack: '模型',
    rival: '比较对象',
    nobody: '不比较',
    reader: '阅片者的答案',
    option: (title, detail) => `${title}（${detail}）`,
    photos: {
      label: '已标注的照片',
      choose: '选择文件夹',
      hint: '每个类别一个文件夹；或照片加一个含“文件”和“标签”列的 CSV 表格。',
    },
    table: { label: '已标注的表格', choose: '选择表格', hint: '每只眼一行，并含“标签”列。' },
    answers: {
      label: '阅片者的答案',
      choose: '选择答案表',
      hint: '含 file（或 id）和 answer 列的表格。',
    },
    chosen: (files) => `已选择 ${files} 个文件`,
    start: '开始测试',
    cancel: '取消',
    running: '正在测试',
    done: '测试已完成。',
  },
};
