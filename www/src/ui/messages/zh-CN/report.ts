import type { Finding, Report } from '../../../../generated/report.js';
import type { report as english } from '../en/report.ts';
import { workUp } from './work-up.ts';

const sentence = (text: string): string => (/[。？.]$/.test(text) ? text : `${text}。`);

function line({ title, source, date, headline, values, cautions }: Finding): string {
  const about = [source, date].filter(Boolean).join('，');
  const entries = values.map(({ name, shown }) => `${name}：${shown}`).join('；');
  const parts = [headline ?? '', entries, ...cautions].filter(Boolean);
  return `${title}${about && `（${about}）`}：${parts.map(sentence).join('')}`;
}

function noteOf(report: Report): string {
  const { date, reference, demonstration, warnings, reopened, softwareVersion } = report;
  const models = report.models.map(({ pack, version }) => `；${pack} ${version}`);
  const lines = [
    `角膜筛查，${date}`,
    ...(reference ? [`患者：${reference}`] : []),
    ...(demonstration ? [demonstration] : []),
    ...warnings,
    ...(reopened?.changes ?? []),
    ...report.eyes.flatMap(({ title, prompts, findings }) => [
      '',
      `【${title}】`,
      ...prompts.map((it) => `［${workUp.summary.urgencies[it.urgency]}］${sentence(it.title)}`),
      ...findings.map(line),
    ]),
    '',
    `KeraScreen ${softwareVersion}${models.join('')}。`,
    report.disclaimer,
  ];
  // As in the English, nothing that a file holds can pass for a line of the note.
  return lines.map((it) => `${it.replace(/\s+/g, ' ')}\n`).join('');
}

export const report: typeof english = {
  share: '当前患者的报告',
  print: '打印或另存为 PDF',
  copy: '复制病历文本',
  copied: '已复制',
  note: '用于病历或转诊的文本',
  noteOf,
  fhir: '保存 FHIR 数据包（英文）',
  batch: {
    title: '批量结果',
    hint: '当前每张照片、每次检查和表格的每一行各占一行，不限患者。',
    save: '保存 CSV（英文）',
  },
  empty: {
    title: '暂无可报告的内容',
    advice: '请填写临床评估，或添加照片、检查并指定眼别。',
  },

  title: '角膜筛查报告',
  patient: '患者',
  date: '日期',
  photo: '照片',
  watermark: '演示',
  versions: '版本',
};
