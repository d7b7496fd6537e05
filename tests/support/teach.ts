import type { Page } from '@playwright/test';

import { SITE } from './site.ts';
import { openTab } from './work-up.ts';

export const press = (page: Page, name: string) =>
  page.getByRole('button', { name, exact: true }).click();

export async function openTeach(page: Page, task: string): Promise<void> {
  await page.goto(SITE);
  await openTab(page, 'Teach');
  await page.getByRole('radio', { name: task }).check();
}

export const chooseFolder = (page: Page, folder: string) =>
  page.locator('kera-screen-teach [webkitdirectory]').setInputFiles(folder);

/** A real drop, since a script cannot put a folder in a DataTransfer. */
export async function drop(page: Page, ...paths: string[]): Promise<void> {
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: paths, dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await browser.send('Input.dispatchDragEvent', { type, x: 300, y: 300, data });
}
