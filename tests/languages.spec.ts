import { readFileSync } from 'node:fs';

import type { Locator, Page } from '@playwright/test';

import type { Case } from '../www/src/kerascreen.ts';
import { accessibilityFaults } from './support/accessibility.ts';
import { picker } from './support/case.ts';
import { demonstration } from './support/packs.ts';
import { chequers } from './support/pictures.ts';
import { expect, SITE, test } from './support/site.ts';
import { answer, openTab } from './support/work-up.ts';

const CAVEAT = '由 AI 模型翻译';

/** Citations, packs' ids, and what the test itself types. */
const NOT_TRANSLATED =
  /Topical anesthetic abuse ring keratitis|log-odds|wonnx|[\w-]+\.png|fungal-signs|medication-reader|1-2-3-act|keratoconus(?= \w)|lesion(?= \w)|zip|worse|xyzzy/g;

/** Lower-case words in all that shows or is read aloud. Names and abbreviations have capitals. */
async function englishIn(view: Locator): Promise<string[]> {
  const text = await view.evaluate((root: HTMLElement) => {
    for (const it of root.querySelectorAll('details')) it.open ||= it.checkVisibility();
    const shown = [...root.querySelectorAll('*')].filter((it) => it.checkVisibility());
    const hidden = shown.flatMap((it) =>
      ['aria-label', 'alt'].map((name) => it.getAttribute(name)),
    );
    const marked = shown.filter((it) => it.matches('[lang=en]')) as HTMLElement[];
    const all = [
      root.innerText,
      ...hidden,
      root.querySelector('textarea[readonly]' as 'textarea')?.value,
    ];
    return marked.reduce((rest, it) => rest.replace(it.innerText, ''), all.join('\n'));
  });
  return text.replace(NOT_TRANSLATED, '').match(/.{0,20}\b[a-z]{3,}\b.{0,20}/g) ?? [];
}

async function expectChinese(page: Page): Promise<void> {
  await expect(page.getByText(CAVEAT).first()).toBeVisible();
  expect(await englishIn(page.locator('.app'))).toEqual([]);
}

test.describe('in a Chinese browser', () => {
  test.use({ locale: 'zh-CN' });

  test('a whole case needs no English, and keeps what the user wrote', async ({ page }) => {
    await page.goto(SITE);
    await expect(page.locator('html')).toHaveAttribute('lang', 'zh-CN');
    await picker(page).setInputFiles([await chequers(page, 'fungi, bacteria.png')]);
    await expect(page.locator('[data-refusal=not-an-eye]')).toContainText(
      '请使用单眼睁开的白光照片',
    );
    await page.getByRole('button', { name: '全部清除' }).click();
    await picker(page).setInputFiles(demonstration('cause-fungal.png'));
    await page.getByRole('radio', { name: '右眼' }).check();
    await expect(page.locator('[data-verdict]').first()).toContainText('试验性模型，样本量小');
    await expectChinese(page);

    await openTab(page, '临床评估');
    await page
      .getByRole('region', { name: '当前患者' })
      .getByRole('button', { name: '右眼' })
      .click();
    for (const sign of ['羽毛状边缘', '前房积脓', '内皮斑']) await answer(page, sign, '有').check();
    for (const flag of ['角膜变薄或穿孔', '儿童', '配戴角膜接触镜', '植物或泥土致伤史'])
      await page
        .getByRole('checkbox', { name: flag })
        .or(answer(page, flag, '是'))
        .check();
    await page.getByLabel('视力', { exact: true }).fill('worse');
    await page.getByLabel('浸润灶 mm').fill('2,5');
    await page.getByLabel('上皮缺损 mm').fill('99');
    await page.getByLabel('培养或 PCR').selectOption({ label: '细菌和真菌' });
    await page
      .getByLabel('目前及近期用药')
      .fill('典必殊滴眼液 右眼 每2小时1次 白天\n停用氟米龙\n丙美卡因滴眼液 每日3次\nxyzzy');
    const steroid = page.locator('[data-prompt=steroid]');
    await expect(steroid).toContainText('正在使用：地塞米松。已停用：氟米龙。糖皮质激素可加重');
    await expect(page.getByText('请填写 0 至 15 的毫米数')).toBeVisible();
    await expectChinese(page);
    expect(await accessibilityFaults(page)).toEqual([]);

    await openTab(page, '复诊');
    await page.getByRole('region', { name: '复诊', exact: true }).getByLabel('浸润灶 mm').fill('3');
    await expect(page.getByText('增大 0.5').first()).toBeVisible();
    await expectChinese(page);

    await openTab(page, '圆锥角膜');
    await page.getByText('没有视频？').click();
    const values = { 第一压平时间: '7.4', 形变幅度: '1', 中央角膜厚度: '55', 曲率半径: '7.5' };
    for (const [name, value] of Object.entries(values)) await page.getByLabel(name).fill(value);
    await page.getByRole('button', { name: '评估', exact: true }).click();
    await expect(page.getByText('中央角膜厚度（cctUm）为 55，超出生理范围')).toBeVisible();
    await page.getByLabel('中央角膜厚度').fill('560');
    await page.getByRole('button', { name: '评估', exact: true }).click();
    await expect(page.locator('kera-screen-typed [data-verdict=not-suspect]')).toContainText(
      '不能据此认定任何眼可以手术',
    );
    await expectChinese(page);

    await openTab(page, '报告');
    const sheet = page.getByRole('article', { name: '角膜筛查报告' });
    await expect(sheet).toContainText('由 2.5 mm 变为 3 mm');
    await expect(sheet).toContainText(CAVEAT);
    await expectChinese(page);
    expect(await accessibilityFaults(page)).toEqual([]);
    const note = page.locator('textarea[readonly]');
    const chinese = await note.inputValue();
    for (const part of [CAVEAT, '视力：worse', '［当日处理］须于今日由角膜专科医师诊治。'])
      expect(chinese).toContain(part);

    await page.getByLabel('语言').selectOption('en');
    await expect(note).toHaveValue(/Needs a cornea specialist today/);
    expect((await note.inputValue()).split('\n')).toHaveLength(chinese.split('\n').length);
    await expect(page.getByText(CAVEAT)).toHaveCount(0);
  });

  test('the site remembers a choice of English', async ({ page }) => {
    await page.context().route('**/*.onnx', () => undefined);
    await page.goto(SITE);
    await page.getByLabel('语言').selectOption('en');
    const asked: string[] = [];
    page.on('request', (request) => asked.push(request.url()));
    await page.reload();
    await openTab(page, 'Work-up');
    await expect(page.getByRole('heading', { name: 'Case summary' })).toBeVisible();
    expect(asked.filter((it) => it.includes('zh-CN'))).toEqual([]);
  });
});

test('two widgets each keep their own language, and the API stays English', async ({ host }) => {
  await host.context().route('**/*.onnx', () => undefined);
  await host.evaluate(() => {
    document.documentElement.lang = 'zh-Hans';
    document.body.innerHTML = `<kera-screen modules="work-up"></kera-screen>
      <kera-screen modules="work-up" lang="en"></kera-screen>`;
  });
  const [chinese, english] = [
    host.locator('kera-screen').first(),
    host.locator('kera-screen').last(),
  ];
  await chinese.getByLabel('目前及近期用药').fill('Pred Forte qid');
  await english.getByLabel('Current and recent medicines').fill('Pred Forte qid');
  await expect(chinese.locator('[data-prompt=steroid]')).toContainText('正在使用：泼尼松龙');
  await expect(english.locator('[data-prompt=steroid]')).toContainText('Current: prednisolone');
  await expect(chinese.locator('.app')).toHaveAttribute('lang', 'zh-CN');
  await expect(english.locator('.app')).toHaveAttribute('lang', 'en');

  await chinese.getByRole('button', { name: '模型卡' }).first().click();
  await expect(chinese.getByRole('dialog')).toContainText('未经翻译');
  await expect(chinese.getByRole('dialog').getByText('Blind spots')).toHaveAttribute('lang', 'en');

  const said = await host.evaluate(async () => {
    const { headline } = await (await kerascreen.createScreener()).scoreSigns({});
    return [headline, (await kerascreen.loadTranslation('zh')).translate(headline)];
  });
  expect(said).toEqual([expect.stringMatching(/^No verdict/), expect.stringMatching(/^无法判定/)]);
});

test('the reports of 400 varied cases hold no English but quotations', async ({ host }) => {
  const prescriptions = ['styles', 'messy'].flatMap(
    (it) =>
      readFileSync(`crate/screen/tests/prescriptions/${it}.txt`, 'utf8').match(
        /^[^#\n].*(?= =>)/gm,
      ) ?? [],
  );
  const { texts, kinds } = await host.evaluate(async (prescriptions) => {
    let seed = 1;
    const pick = <T>(...options: T[]): T | undefined =>
      options[(seed = (seed * 48271) % 2147483647) % (options.length + 1)];
    const each = (names: string, ...options: unknown[]) =>
      Object.fromEntries(names.split(' ').map((name) => [name, pick(...options)]));
    const cause = () => ({
      verdict:
        pick('bacterial', 'fungal', 'viral', 'amebic', 'non-infectious', 'other') ?? 'unsure',
      doubt: pick('below-threshold', 'fungal-unseen', 'unfamiliar', 'photos-disagree') ?? null,
      probabilities: { fungal: 0.6, viral: 0.4 },
      infection: null,
      cannotSee: pick(['amebic', 'viral']) ?? [],
      unsureBelow: 0.5,
      heatMaps: {},
      heatMethod: null,
      evidence: { pack: 'a', version: '1', line: '' },
      demonstration: false,
    });
    const results = [
      'pending',
      'negative',
      'bacteria',
      'fungi',
      'bacteriaAndFungi',
      'acanthamoeba',
      'herpes',
    ];
    const screener = await kerascreen.createScreener({ engine: 'cpu' });
    const chinese = await kerascreen.loadTranslation('zh-CN');
    const [texts, kinds] = [new Set<string | null | undefined>(), new Set<string>()];
    for (let count = 0; count < 400; count++) {
      const entered = {
        ...each('eye secondEye', 'right', 'left'),
        ...each(
          'plantInjury contactLenses waterExposure earlierSteroid traditionalRemedy cells adjacentLesions nearCentre activeKeratitis exclusionsConfirmed',
          true,
          false,
        ),
        ...each(
          'infiltrateMm hypopyonMm secondInfiltrateMm secondDefectMm daysTreated localFungalPercent',
          '0',
          '1',
          '2.5',
          '?',
        ),
        ...each('firstDate secondDate', '2027-01-04', '2027-01-07'),
        ...(pick(true) && each('smear culture', ...results)),
        signs: each(
          'denseInfiltrate multifocal featheryMargin raisedSlough dryTexture neovascularization hypopyon endothelialPlaque satelliteLesions',
          true,
          false,
          false,
        ),
        sameDaySigns: [
          'thinning',
          'graft',
          'scleralSpread',
          'intraocularSpread',
          'onlyEye',
          'child',
        ].filter(() => pick(true)),
        photo: pick('not-seen'),
        impression: pick('bacterial', 'viral', 'non-infectious'),
        response: pick('improving', 'unchanged', 'worse'),
        medication: prescriptions[count],
        photoCause: cause(),
        followUpCause: cause(),
      } as Case;
      const request = {
        photos: [],
        exams: [],
        withNames: false,
        saved: undefined,
        case: {
          reference: '',
          workUps: [{ entered, photo: undefined, firstPhoto: undefined, secondPhoto: undefined }],
          photos: [],
          exams: [],
          files: [],
        },
      };
      const report = await screener.makeReport(request);
      for (const { prompts, findings } of chinese.translateReport(report).eyes) {
        for (const { kind, title, detail, source } of prompts) {
          kinds.add(kind);
          for (const it of [title, detail, source]) texts.add(it);
        }
        for (const { title, headline, values, cautions, evidence } of findings) {
          const shown = values.flatMap((it) => [it.name, it.quoted ? '' : it.shown]);
          for (const it of [title, headline, evidence?.line, ...shown, ...cautions]) texts.add(it);
        }
      }
    }
    return { texts: [...texts], kinds: [...kinds] };
  }, prescriptions);

  expect(kinds.length).toBeGreaterThanOrEqual(16);
  const unquoted = texts.map((it) => it?.replace(/“.*?”|（Topical.*?）/g, '') ?? '');
  expect(unquoted.filter((it) => /\b(?!mcg)[a-z]{3,}/.test(it))).toEqual([]);
});

test('a language that fails to load leaves the page in English, and says so', async ({ page }) => {
  await page.context().route('**/*.onnx', () => undefined);
  await page.route('**/zh-CN-*.js', (route) => route.abort());
  await page.goto(SITE);
  await page.getByLabel('Language').selectOption('zh-CN');
  await expect(page.getByRole('alert')).toContainText('That language could not be loaded');
  await expect(page.getByLabel('Language')).toHaveValue('en');
});
