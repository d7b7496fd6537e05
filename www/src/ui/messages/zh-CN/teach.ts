import type { teach as english } from '../en/teach.ts';

const number = (value: number): string => value.toLocaleString('zh-CN');

const PATIENT_FOLDERS = '其中可再为每位患者建一个文件夹。';
const WITH_A_TABLE = '或者：照片加一个 CSV 表格，含“文件”和“标签”列，最好还有“患者”和“中心”列。';
const PATIENT_AND_SITE = '最好再加上“患者”和“中心”列。';

export const teach: typeof english = {
  title: '训练模型',
  scope:
    '用您已标注的照片或表格生成经过测试的模型包。这些数据不会离开本浏览器，模型包中也不含它们。',
  startAgain: '重新开始',
  number,
  showMore: (left) => `显示更多（还有 ${number(left)} 项）`,
  steps: {
    task: '选择任务',
    files: '添加数据',
    review: '核对识别结果',
    fit: '拟合并测试',
    result: '查看结果',
  },

  layouts: {
    lesion: [`每个标签一个文件夹，如“角膜炎”和“正常”。${PATIENT_FOLDERS}`, WITH_A_TABLE],
    cause: [
      `每种病因或病原体一个文件夹，如“细菌”“镰刀菌”和“疱疹”。${PATIENT_FOLDERS}`,
      WITH_A_TABLE,
      '或者：Figshare 上公开的 Infectious Keratitis Dataset，解压后直接使用。',
    ],
    'follow-up': [
      '每只眼两张照片，加一个 CSV 表格，含“文件”“标签”（细菌或真菌）、“患者”“就诊”（1 或 2）、“用药”和“天数”列，最好还有“中心”列。',
    ],
    signs: [
      `CSV 表格，每个溃疡一行：“标签”列（是否为真菌性），各体征名称下填 1（有）或 0（无）。${PATIENT_AND_SITE}`,
    ],
    keratoconus: [
      `CSV 表格，每只眼一行：“标签”列（正常或圆锥角膜）、A1 time（第一压平时间）、amplitude（形变幅度）、thickness（厚度）和 radius（曲率半径）。${PATIENT_AND_SITE}`,
    ],
  },
  drop: '将文件夹或文件拖放到本页任意位置。',
  dropTable: '将表格拖放到本页任意位置。',
  dropNow: '松开即可用于训练',
  inHand: (files) => `已有 ${number(files)} 个文件。再添加的文件会并入其中。`,
  unreadable: '浏览器无法列出拖入的内容。请改用按钮选择文件夹。',
  chooseFolder: '选择文件夹',
  chooseFiles: '选择文件',
  chooseTable: '选择表格',

  review: {
    layouts: {
      folders: '标签取自文件夹名称。',
      figshare: '这是 Figshare 公开数据集。',
      table: '标签取自表格。',
    },
    patientSources: {
      table: '患者取自表格。',
      folders: '患者由文件夹推断而来，请在下方核对。',
      names: '患者由文件名推断而来，请在下方核对。',
      none: '未找到患者编号。',
    },
    inflated: (photos) =>
      `${number(photos)} 张照片没有患者编号。若同一患者的照片同时用于训练和测试，结果会虚高。`,
    mapping: '您的标签',
    counts: '模型将学习的数据',
    label: '标签',
    photos: '照片',
    patients: '患者',
    class: '类别',
    classOf: (label) => `${label} 的类别`,
    noLabel: '（无标签）',
    leaveOut: '不纳入',
    notes: { mixed: '混合感染', 'no-growth': '培养阴性', unknown: '未能识别' },
    lists: {
      conflicts: {
        summary: (sets) => `${number(sets)} 张照片的标签相互矛盾`,
        explanation: '同一张图片出现在不同类别中，其所有副本均不使用。',
      },
      refused: {
        summary: (photos) => `${number(photos)} 张照片被拒绝`,
        explanation: '这些照片在临床使用时同样会被拒绝，因此不纳入。',
      },
      duplicates: {
        summary: (sets) => `${number(sets)} 组重复照片`,
        explanation: '每组只使用一张。',
      },
      nearDuplicates: {
        summary: (sets) => `${number(sets)} 组近似重复的照片`,
        explanation: '全部使用。除非表格注明了患者，否则每组视为同一位患者。',
      },
      missing: {
        summary: (rows) => `表格中有 ${number(rows)} 行没有对应照片`,
        explanation: '请添加照片，或更正表格后重新添加。',
      },
      skipped: {
        summary: (files) => `跳过 ${number(files)} 个文件`,
        explanation: '这些文件不参与训练。',
      },
      patients: {
        summary: (patients) => `识别出 ${number(patients)} 位患者`,
        explanation: '在每次测试中，同一患者的照片不会同时用于训练和测试。',
      },
      sites: {
        summary: (sites) => `${number(sites)} 个中心`,
        explanation: '有多个中心时，模型在未参与训练的中心上接受测试。',
      },
    },
    site: (name, photos) => `${name}：${number(photos)} 张照片`,
    andMore: (files) => `另有 ${number(files)} 个`,
    unread: '读取照片后可发现重复、标签矛盾和无法评估的照片。之后修改标签无需重新读取。',
    allClear: '没有照片被拒绝，也没有重复照片或矛盾的标签。',
  },

  read: (photos) => `读取 ${number(photos)} 张照片`,
  readSoFar: ({ loaded, total }) => `已读取 ${number(loaded)} 张，共 ${number(total)} 张`,
  working: {
    listing: '正在查看文件…',
    reading: '正在准备照片模型…',
    fitting: '正在拟合并测试…',
    installing: '正在安装…',
  },
  secondsLeft: (seconds) => `约剩 ${seconds} 秒`,
  minutesLeft: (minutes) => `约剩 ${number(minutes)} 分钟`,
  cancel: '取消',

  fields: {
    title: { label: '模型包名称', example: '角膜病门诊，2026' },
    source: { label: '数据归属及使用条件', example: '本院患者，伦理批件 26/114' },
  },
  onTheCard: '两项都会写入模型卡，持有该模型包的任何人都能看到。请勿写入患者姓名。',
  allValues: '使用全部十项参数，而不只是原论文的四项',
  readFirst: '请先读取照片。',
  needsMore: '数据太少，无法拟合。上一步说明了所需数量。',
  fit: '拟合并测试',
  fitAgain: '重新拟合并测试',

  stale: '这些结果产生于您最近一次修改之前。请重新拟合以应用修改。',
  install: '安装此模型包',
  export: '导出模型包',
  beforeInstalling: '安装后，患者的结果将由它给出。请先查看其测试表现。',
  installed: '已安装并启用。请同时导出一份：清除本浏览器的数据会删除该模型包。',
};
