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
  outside: (inputs) => `有 ${inputs} 项资料未指定眼别，因此未计入该患者的病例。`,
  swap: '互换两眼的临床评估',
  photoOption: (name, eye) => `${name}（${eye ?? '未指定眼别'}）`,

  typed: {
    add: '将这些数值加入患者病例',
    title: (eye) => `${eye}：手动输入的数值`,
  },

  newPatient: '新患者',
  discard: {
    title: '清除当前患者？',
    warning: '部分结果尚未保存。所有照片、检查和已填内容都将被清除。',
    confirm: '全部清除',
    cancel: '保留',
  },
};
