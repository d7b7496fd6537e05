import { readFileSync } from 'node:fs';

import { expect, type Locator, type Page } from '@playwright/test';

import { DATA, photoPath } from './data.ts';
import { chequers, type Upload } from './pictures.ts';

/** A real ulcer. Without the data it is a chequerboard, which only the network can refuse. */
export async function onePhoto(page: Page, name = 'eye.jpg'): Promise<Upload> {
  if (!DATA) return chequers(page, name, 'image/jpeg');
  return { name, mimeType: 'image/jpeg', buffer: readFileSync(photoPath('ulcers/04.jpg')) };
}

export const OUTCOME = DATA ? 'seen' : 'not-an-eye';

export function outcomeIn(element: Locator): Locator {
  return element.locator(`[data-verdict=${OUTCOME}], [data-refusal=${OUTCOME}]`).first();
}

export async function expectAnalysis(element: Locator, name?: string): Promise<void> {
  const photo = await onePhoto(element.page(), name);
  await element.locator('input[type=file]').first().setInputFiles(photo);
  await expect(outcomeIn(element)).toBeVisible();
}
