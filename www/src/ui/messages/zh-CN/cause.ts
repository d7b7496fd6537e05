import type { cause as english } from '../en/cause.ts';
import { percent } from './format.ts';

const CAUSES = {
  bacterial: '细菌性',
  fungal: '真菌性',
  viral: '病毒性',
  amebic: '阿米巴性',
  'non-infectious': '非感染性',
};

const CLASSES: Partial<Record<string, string>> = {
  ...CAUSES,
  other: '其他角膜病',
  lesion: '有病灶',
  clear: '无病灶',
};

const className = (name: string): string => CLASSES[name] ?? name;

const NO_STEROID = '不能据此使用糖皮质激素：真菌性和阿米巴性溃疡可有相同表现，激素可使其加重。';

const ADVICE: Partial<Record<string, string>> = {
  bacterial: '这不能排除真菌、棘阿米巴或混合感染。请通过涂片和培养确认。',
  viral: `${NO_STEROID}激素还可加重上皮型疱疹病毒性角膜炎。`,
  'non-infectious': `不能排除感染。${NO_STEROID}`,
  other: `不能排除感染。${NO_STEROID}`,
};

export const cause: typeof english = {
  title: '角膜炎病因',
  className,
  confirmations: {
    cause: {
      statement: '我已检查该眼，确认存在活动性角膜炎',
      why: '模型只学习过患病眼，对健康眼或陈旧性瘢痕同样会给出一个病因。',
      needs: '模型需要一张该眼可供评估的照片。',
    },
    'follow-up': {
      statement: '这是活动性细菌性或真菌性溃疡：不是病毒性、阿米巴性或混合感染，且未穿孔',
      why: '模型只认识这两种病因，对其他任何病因也会给出其中之一。',
      needs: '模型需要同一只眼每次就诊的照片各一张，并按日期先后排列。',
    },
  },
  impression: {
    invitation: '您的初步印象是什么？请在查看模型结果前记录，以免受其影响。',
    label: '您的初步印象',
    options: { ...CAUSES, skipped: '跳过' },
  },

  favours: (verdict) => `倾向于${className(verdict)}`,
  advice: (verdict) => ADVICE[verdict] ?? '这不能排除其他感染或混合感染。请通过实验室检查确认。',
  unsure: '无法确定',
  doubts: {
    'below-threshold': '各病因的可能性都不足以让此模型包作出判断。请以临床检查和实验室结果为准。',
    'fungal-unseen':
      '此模型包认为像细菌性，但它不能识别真菌性溃疡，对真菌性溃疡也会这样判断。请做角膜刮片镜检。',
    unfamiliar: '这张照片与模型包学习过的照片不相似，因此不给出概率。',
    'photos-disagree': '该眼的多张照片倾向于不同病因，任何一张的结果都不可采信。',
  },
  noFinding: '未能得出病因。',
  cannotSee: (classes) =>
    `此模型包不能识别${new Intl.ListFormat('zh-CN', { type: 'disjunction' }).format(classes.map(className))}角膜炎，可能将这类眼判为其他病因。`,
  infectious: '感染性',
  threshold: (unsureBelow) =>
    unsureBelow < 1
      ? `须有一种病因达到标线（${percent(unsureBelow)}），否则为“无法确定”。`
      : '在测试中，此模型包的可靠性始终不足以判断病因。',

  heatMapOf: (label) => `热力图：${label}`,
  heatMethods: {
    'class-activation': '类激活图（Grad-CAM），统一色阶：显示支持各病因的区域。',
    'finite-differences': '有限差分法，统一色阶：显示支持各病因的区域。',
    occlusion: '遮挡法，统一色阶：显示遮住各部分后结果的变化幅度。',
  },
  combined: (eye, photos) => `${eye === 'right' ? '右眼' : '左眼'}病因（综合 ${photos} 张照片）`,
  averaged: '各照片的概率取平均值，因此照片再多，结果的把握也不会超过其中最有把握的一张。',

  mark: '演示',
  demonstration: '演示：基于绘制图像的模型，没有临床意义',
  example: {
    titles: { cause: '示例：根据照片判断病因', 'follow-up': '示例：根据两次就诊判断病因' },
    scope: '这些眼是绘制的，此模型包学习过的也全是绘制的眼。它不接受其他照片，也绝不用于患者。',
    drawnAs: '按以下病因绘制的眼',
    drawing: '一只绘制的眼',
    prescription: '初诊处方',
    days: '两次就诊间隔天数',
    teach: '训练真正的模型包',
  },
};
