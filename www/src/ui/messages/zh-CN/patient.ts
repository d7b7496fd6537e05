import type { patient as english } from '../en/patient.ts';
import { listed } from './format.ts';

export const patient: typeof english = {
  title: '当前患者',
  eyeOf: (name) => `${name} 的眼别`,
  noEye: '未指定',
  contents: ({ photos, exams, workUp }) =>
    listed([
      photos > 0 && `${photos} 张照片`,
      workUp && '临床评估',
      exams > 0 && `${exams} 次检查`,
    ]) || '暂无资料',
  chooseEye: '请选择本次评估的眼别。',
  outside: (inputs) => `有 ${inputs} 项照片或检查尚未指定眼别，指定后才会计入该患者的病例。`,
  swap: '互换两眼的临床评估',
  photoOption: (name, eye) => `${name}（${eye ?? '未指定眼别'}）`,

  typed: {
    add: '将这些数值加入患者病例',
    title: (eye) => `${eye}：手动输入的数值`,
  },

  reference: '患者姓名或编号（选填）',
  withNames: '包含文件名',
  withNamesHint: '文件名中常含有患者姓名。',
  unplaced: {
    title: (inputs) =>
      inputs === 0 ? '所有照片和检查均已计入病例。' : `有 ${inputs} 项照片或检查未计入。`,
    advice: '请为属于该患者的每一项指定眼别。',
    batch: '如果其中有属于该患者的，请在相应页面为其指定眼别。',
  },

  save: {
    title: '保存病例',
    explanation:
      '将该患者的照片、检查和已填内容保存为一个文件。下次就诊时拖放到这里，即可开始复诊。',
    caution: '该文件未加密，照片和视频连同其中写有的任何信息均原样存入。请像保管病历一样保管它。',
    confirm: '保存文件',
    saving: '正在保存…',
  },

  newPatient: '新患者',
  discard: {
    title: '清除当前患者？',
    warning: '部分结果尚未保存。所有照片、检查和已填内容都将被清除。',
    confirm: '全部清除',
    cancel: '保留',
  },
};
