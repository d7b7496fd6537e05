/** Holds each language's catalogue against the source. These tests need no browser and no build. */

import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';

import { expect, test } from '@playwright/test';

import { type Catalogue, HOLE, translator } from '../www/src/ui/messages/catalogue.ts';
import { scriptLiterals, sourceMessages } from './support/source-messages.ts';

const FOLDER = 'www/src/ui/messages';

const TRANSLATIONS = readdirSync(FOLDER).filter((it) => it !== 'en' && !it.endsWith('.ts'));

const catalogueOf = (tag: string) =>
  JSON.parse(readFileSync(`${FOLDER}/${tag}/catalogue.json`, 'utf8')) as Catalogue;

const holesIn = (text: string) => [...new Set([...text.matchAll(HOLE)].map((it) => it[1]))].sort();

const numbersIn = (text: string): string[] => text.replace(HOLE, '').match(/\b\d+(\.\d+)?/g) ?? [];

for (const tag of TRANSLATIONS) {
  const catalogue = catalogueOf(tag);
  const entries = Object.entries(catalogue);

  test(`${tag} translates every message in the source, and no other`, () => {
    const { all, needed } = sourceMessages();
    const missing = [...needed].filter((it) => !catalogue[it]);
    const stale = Object.keys(catalogue).filter((it) => !all.has(it));
    expect({ missing, stale }, 'See docs/languages.md').toEqual({ missing: [], stale: [] });
  });

  test(`${tag} was translated from the page's English as it is now worded`, () => {
    const digests = readdirSync(`${FOLDER}/en`).map((file) => {
      const wording = scriptLiterals(readFileSync(`${FOLDER}/en/${file}`, 'utf8')).join('\n');
      return [file, createHash('sha256').update(wording).digest('hex').slice(0, 8)];
    });
    const record = `${FOLDER}/${tag}/translated-from.json`;
    expect(
      JSON.parse(readFileSync(record, 'utf8')),
      `Bring the translation of each changed file up to date, then put its new digest in ${record}`,
    ).toEqual(Object.fromEntries(digests));
  });

  test(`${tag} keeps every hole and every number`, () => {
    const wrong = entries.filter(
      ([english, translation]) =>
        String(holesIn(translation)) !== String(holesIn(english)) ||
        numbersIn(english).some((it) => !numbersIn(translation).includes(it)) ||
        /\{\w+:(?!(number|message|term|list)\})/.test(translation),
    );
    expect(wrong).toEqual([]);
  });

  test(`${tag} finds each template's own translation, and not another's`, () => {
    const { say } = translator(catalogue, ', ');
    const [term, translated] = ['fungi', catalogue.fungi ?? ''];
    const wrong = entries.filter(([english, translation]) => {
      const kindOf = (name: string) => new RegExp(`{${name}:(\\w+)}`).exec(translation)?.[1];
      const sample = (name: string, word: string): string => {
        const kind = kindOf(name);
        return kind === 'number' ? '2.5' : kind ? word : 'my file';
      };
      const filled = english.replace(HOLE, (_, name: string) => sample(name, term));
      const expected = translation.replace(HOLE, (_, name: string, kind?: string) =>
        sample(name, kind ? translated : term),
      );
      return say(filled) !== expected;
    });
    expect(wrong).toEqual([]);
  });
}

test('the Chinese keeps every negation, and calls nothing healthy', () => {
  const entries = Object.entries(catalogueOf('zh-CN'));
  const lost = entries.filter(
    ([english, chinese]) =>
      /\b(not?|never|cannot|neither|none|without)\b/i.test(english) &&
      !/[不未无没非否]/.test(chinese),
  );
  const reassuring = entries.filter(
    ([english, chinese]) => /健康|正常|安全/.test(chinese) && !/healthy|normal/i.test(english),
  );
  expect({ lost, reassuring }).toEqual({ lost: [], reassuring: [] });
});

test.describe('a message from Rust', () => {
  const { say, sayList } = translator(catalogueOf('zh-CN'), '、');

  test('is translated through the messages and lists that it is made of', () => {
    expect(
      say(
        'The photo model favours fungal, but the laboratory found bacteria and herpes virus. Trust the laboratory.',
      ),
    ).toBe('照片模型倾向于真菌性，但实验室检出细菌、疱疹病毒。请以实验室结果为准。');
    expect(
      say('Current: prednisolone. Stopped: dexamethasone. The history records an earlier steroid.'),
    ).toBe('正在使用：泼尼松龙。已停用：地塞米松。病史记录曾用糖皮质激素。');
    expect(
      sayList(
        'satellite lesions, which are adjacent lesions and an infiltrate of 2.5 mm (2 mm or more)',
      ),
    ).toBe('卫星灶（属相邻病灶）、浸润灶 2.5 mm（≥ 2 mm）');
    expect(sayList('1%, topical, right eye, written “a, b”')).toBe(
      '1%、眼局部、右眼、原文为“a, b”',
    );
    expect(sayList('1%, topical, right eye, written “a, b”')).toBe(
      '1%、眼局部、右眼、原文为“a, b”',
    );
    expect(say('Patients in "fungal": 1. Patients in "viral": 2.')).toBe(
      '“真菌性”类患者：1 位。“病毒性”类患者：2 位。',
    );
    expect(
      say(
        'Right eye: Corneal lesion (photo 1) was “Unsure: examine the eye, 40%” (lesion 1a), and cannot be assessed now.',
      ),
    ).toBe('右眼：角膜病灶（照片 1）原为“无法确定：请检查该眼，40%”（lesion 1a），现无法评估。');
    expect(say('3 times every 2 days while awake')).toBe('清醒时每 2 天 3 次');
  });

  test('may be the evidence line of a pack that a clinic taught', () => {
    const lines = [
      'Taught on 120 photos of 40 patients: AUC 0.81 to 0.93 by class, on sites left out.',
      'Tested on 60 photos: no class passed the test on photos left out. Without patient ids, this may be inflated.',
      'From an added pack, which KeraScreen has not checked. Taught on 90 eyes: AUC 0.90 (0.80 to 0.95) on eyes left out. Without patient ids, results may be inflated.',
    ];
    expect(lines.map(say)).toEqual([
      '训练数据（40 位患者的照片 120 例）：在留出的中心上，各类别的 AUC 为 0.81 至 0.93。',
      '测试数据（照片 60 例）：在留出的照片上，没有任何类别通过测试。没有患者编号，该结果可能虚高。',
      '来自另行添加的模型包，KeraScreen 未对其进行核实。训练数据（90 只眼）：在留出的眼上，AUC 为 0.90（0.80 至 0.95）。没有患者编号，结果可能虚高。',
    ]);
  });

  test('keeps what the user wrote, even where that reads as a message', () => {
    expect(say('The CCT is "Not graded yet. fungi {0} $&". Give a plain number.')).toBe(
      '中央角膜厚度为“Not graded yet. fungi {0} $&”。请只填写数字。',
    );
  });

  test('stays English, sentence by sentence, where there is no translation', () => {
    expect(say('Suspect fungal keratitis. Start no steroid. Not graded yet.')).toBe(
      '疑似真菌性角膜炎。Start no steroid. 尚未分级。',
    );
    const reworded = 'The photo model favours nothing at all, but only just.';
    for (const english of ['', 'constructor', reworded, 'a: b, c '.repeat(200).trim()])
      expect(say(english)).toBe(english);
  });
});
