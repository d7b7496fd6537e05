import { corvis as english } from '../en/corvis.ts';
import type { Quantity } from '../index.ts';
import { listed, percent } from './format.ts';

const share = ([part, whole]: [number, number]): string =>
  whole ? `${Math.round((100 * part) / whole)}%（${part}/${whole}）` : '未知比例（未经测试）';

/** Units and decimals are the same in every language. */
function renamed<Key extends string>(
  quantities: Record<Key, Quantity>,
  names: Record<NoInfer<Key>, string>,
): Record<Key, Quantity> {
  const result = { ...quantities };
  for (const key in result) result[key] = [names[key], result[key][1], result[key][2]];
  return result;
}

/** With the abbreviations that the device prints. */
const SHARED = {
  maxInverseRadius: '最大反向半径',
  daRatio1mm: 'DA 比值 1 mm',
  daRatio2mm: 'DA 比值 2 mm',
  integratedRadius: '综合半径',
  a1Velocity: '第一压平速度 A1V',
};

const FIELDS = renamed(english.fields, {
  ...SHARED,
  a1TimeMs: '第一压平时间 A1T',
  hcAmplitudeMm: '最大压陷形变幅度 DA',
  cctUm: '中央角膜厚度 CCT',
  hcRadiusMm: '最大压陷曲率半径 HCR',
  arth: '水平相关厚度 ARTh',
  spA1: '硬度参数 SP-A1',
});

export const corvis: typeof english = {
  title: '用 Corvis ST 筛查圆锥角膜',
  invitation: '拖入一段视频、整个上午的视频，或设备导出的数值表。',
  formats: 'AVI、MP4、WebM、按序编号的静态图像或其 zip 压缩包，或 CSV',
  choose: '选择文件',
  add: '添加文件',
  example: '试用示例',
  exampleNote: '示例为模拟患者。',
  simulated: '模拟数据：并非真实的眼',
  guide: [
    ['合格的检查', '设备直接导出、未经编辑，且质量评分为 OK 的检查。双眼按文件名配对。'],
    ['您会得到', '疑似、临界或未提示，并附描记轮廓的视频和各项测量值供您核对。'],
    ['它做不到的', '会漏掉许多早期病变；未做角膜断层地形图，不能据此认定任何眼可以手术。'],
  ],
  progress: (done, exams, tables) =>
    done < exams
      ? `已测量 ${done} / ${exams}`
      : listed([exams > 0 && `${exams} 次检查`, tables > 0 && `${tables} 个表格`]),

  fields: FIELDS,
  number: english.number,
  amount: english.amount,
  labelled: ([name, unit]) => (unit ? `${name}（${unit}）` : name),

  finding: {
    measuring: '正在测量',
    verdicts: { suspect: '疑似', borderline: '临界', 'not-suspect': '未提示' },
    suspect: '这些数值与圆锥角膜眼相似。这不是诊断：请行角膜断层地形图检查确认。',
    borderline: '在这些数值的不确定范围内，判定可能反转。请依据角膜断层地形图决定。',
    notSuspect: ({ subclinical, formeFruste }) =>
      `未做角膜断层地形图，不能据此认定任何眼可以手术。测试中，${share(subclinical)}的亚临床期圆锥角膜眼和 ${share(formeFruste)}的顿挫型圆锥角膜眼也得到了同样的结果。`,
    probability: '圆锥角膜的概率',
    range: ([low, high], threshold) =>
      `可能为 ${percent(low)} 至 ${percent(high)} · 阈值 ${percent(threshold)}。`,
    bases: {
      device: '该区间已考虑不同仪器间的厚度测量差异。',
      'assumed-scale': '视频的比例为假定值，因此区间较宽。校准后可缩小。',
      'given-scale': '比例已知，区间已考虑不同仪器间的差异。',
      calibrated: '已按本机构的校准数据修正。',
    },
    unused: (fields) =>
      `扩展模型需要全部六项附加参数，因此以下参数未被使用：${listed(fields.map((it) => FIELDS[it][0]))}。`,
    qualifiers: {
      'prior-surgery': '此判定不适用于角膜手术后的眼。变薄的角膜可酷似圆锥角膜。',
      'cross-linking': '此判定不适用于角膜交联术后的眼。变硬的角膜可看似正常。',
      'contact-lenses':
        '近期配戴接触镜会改变角膜。原论文要求软镜停戴 2 周、硬镜停戴 4 周、角膜塑形镜停戴 3 个月。',
      'low-pressure': '眼压低会使角膜显得更软，可导致假阳性。',
      'high-pressure': '眼压高会使角膜显得更硬，可掩盖圆锥角膜。',
      'fellow-eye': '对侧眼疑似圆锥角膜。圆锥角膜通常累及双眼，无论本眼判定如何，均应视为有风险。',
      'coarse-video': '此视频压缩严重或噪声较大，数值粗略，区间更宽。请以无压缩格式重新导出。',
      'beyond-training': '有一项数值超出了模型学习过的几乎所有眼的范围，请核对。',
    },
  },

  history: {
    title: '该眼的其他情况',
    flags: {
      priorSurgery: '角膜手术史',
      crossLinking: '角膜交联术史',
      contactLenses: '近期配戴接触镜',
      fellowEyeSuspect: '对侧眼疑似圆锥角膜',
    },
    pressure: '眼压（mmHg）',
  },

  placements: {
    title: '与其他眼比较',
    groups: { normal: '正常组', keratoconus: '圆锥角膜组' },
    key: '方框为训练集中间 50% 的眼，横线为中间 90%。竖线为本眼，其阴影表示不确定范围。',
    describe: (group, low, high) => `${group}：90% 的眼介于 ${low} 至 ${high}。`,
    beyond: '少见',
  },

  dynamics: {
    title: '其他测量值',
    note: '取自视频，未经校准，不用于判定。其中部分参数的定义与设备不同。',
    names: renamed(english.dynamics.names, {
      ...SHARED,
      hcTimeMs: '最大压陷时间 HCT',
      a2TimeMs: '第二压平时间 A2T',
      a2Velocity: '第二压平速度 A2V',
      peakDistanceMm: '峰距 PD',
      hcDeflectionMm: '最大压陷偏移幅度',
      wholeEyeMovementMm: '全眼位移 WEM',
    }),
  },

  player: {
    picture: '角膜横断面及描记的前后表面',
    play: '播放',
    pause: '暂停',
    scrubber: '时间',
    time: english.player.time,
    landmarks: [
      ['A1', '第一压平'],
      ['HC', '最大压陷'],
      ['A2', '第二压平'],
    ],
    contours: '描记的表面',
    apex: '顶点向内位移，mm（虚线：全眼）',
    curvature: '中央曲率，mm⁻¹（大于 0：凹陷）',
    thickness: '静息时厚度，µm',
    ms: 'ms',
    mm: 'mm',
  },

  scale: {
    title: '填写此导出文件的比例和帧间隔',
    fields: {
      mmPerPxX: '水平（mm/像素）',
      mmPerPxY: '垂直（mm/像素）',
      thicknessUmPerPx: '厚度（µm/像素）',
      frameMs: '帧间隔（ms）',
    },
    submit: '测量',
  },

  calibration: {
    title: '用本次检查校准',
    explanation:
      '请输入设备为本次检查给出的数值。本浏览器只保存它们与视频测量值的差值，并用于修正此后的每段视频。',
    submit: '加入校准',
    used: '本次检查已用于校准。',
    status: (exams) => `已根据 ${exams} 次检查，按本机构的设备校准视频。`,
    forget: '清除校准',
  },

  typed: {
    title: '没有视频？请输入设备给出的数值',
    further: '附加参数。六项齐全时，将使用能检出更多早期病变的模型。',
    eitherRadius: '请填写最大压陷曲率半径或最大反向半径。',
    submit: '评估',
    reset: '清除',
  },

  worklist: {
    title: '检查列表',
    patient: '患者',
    sides: { right: '右眼', left: '左眼' },
    difference: '右眼减左眼',
    repeats: (exams, agree) => `重复 ${exams} 次，结果${agree ? '一致' : '不一致'}`,
    spread: '极差',
    qualified: '请查看注意事项',
    exam: (date, time) => (date ? english.worklist.exam(date, time) : '未注明眼别'),
    none: '无检查',
  },

  table: {
    line: '行',
    verdict: '判定',
    probability: '概率',
    show: '详情',
    showLine: (line) => `第 ${line} 行的详情`,
    more: (left) => `显示更多（还有 ${left} 项）`,
    caution:
      '未做角膜断层地形图，不能凭“未提示”认定任何眼可以手术。各眼的详情中说明了早期病变的漏检比例。',
  },
};
