import { photo as english } from '../en/photo.ts';
import { ENGINES, percent } from './format.ts';

export const photo: typeof english = {
  photos: {
    title: '检查裂隙灯照片中有无角膜病灶',
    invitation: '将一张或多张照片拖放或粘贴到此处任意位置。',
    formats: 'JPEG、PNG、HEIC、DICOM、TIFF、WebP 或 BMP',
    choose: '选择照片',
    take: '拍照',
    add: '添加照片',
    clear: '全部清除',
    remove: (name) => `移除 ${name}`,
    count: (done, total) => (done < total ? `已分析 ${done} / ${total}` : `${total} 张照片`),
    overview: '全部照片',
    noPreview: '没有可显示的图像',
    fileNames: { right: '文件标注为右眼。', left: '文件标注为左眼。' },
    fileDisagrees: {
      right: '此照片归入了左眼，但文件标注为右眼。',
      left: '此照片归入了右眼，但文件标注为左眼。',
    },
    useEye: { right: '用于右眼', left: '用于左眼' },
    firstFrame: (frames) => `文件共有 ${frames} 帧，仅评估第一帧。`,
    guide: [
      ['合格的照片', '单眼，白光弥散照明，整个角膜对焦清晰。不要使用荧光素染色或钴蓝光。'],
      ['您会得到', '检出病灶、无法确定或未检出病灶，并附热力图供您核对依据。'],
      ['它做不到的', '不能判断病因，也不能排除疾病。这是试验性模型，仅在小样本上测试过。'],
    ],
  },

  finding: {
    waiting: '等待模型就绪',
    analysing: '正在分析',
    refused: '无法评估',
    verdicts: { seen: '检出病灶', unsure: '无法确定', 'not-seen': '未检出病灶' },
    advice: {
      seen: '模型发现角膜异常，但不能区分溃疡、瘢痕或其他病变：请检查该眼。',
      unsure: '模型无法根据这张照片作出判断。请检查该眼，或重新拍照。',
      'not-seen':
        '模型在这张照片中未检出病灶，但这不能排除疾病：眼红伴疼痛或有任何视力下降，仍须检查。',
    },
    probability: '存在病灶的概率',
    thresholds: (notSeenBelow, seenFrom) =>
      `低于 ${percent(notSeenBelow)} 为未检出 · 达到 ${percent(seenFrom)} 为检出病灶`,
    evidence: '证据',
    ranOn: (engine) => `由 ${ENGINES[engine]} 分析`,
  },

  viewer: {
    photo: (name) => `照片 ${name}`,
    heatMap: '热力图',
    legend: '支持病灶的证据',
    less: '弱',
    more: '强',
    zoomIn: '放大',
    zoomOut: '缩小',
    zoom: english.viewer.zoom,
  },

  camera: {
    title: '拍照',
    shutter: '拍摄',
    fileName: (time) => `相机 ${time.toLocaleTimeString('zh-CN')}`,
    unavailable: '无法打开相机。请允许本页面使用相机，或改为选择照片。',
  },
};
