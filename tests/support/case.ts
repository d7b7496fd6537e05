import { readFileSync } from 'node:fs';

import { indexStructureDefinitionBundle, validateResource } from '@medplum/core';
import { readJson } from '@medplum/definitions';
import type { Locator, Page } from '@playwright/test';

import type { Upload } from './pictures.ts';

type Resource = Parameters<typeof validateResource>[0];

export const picker = (page: Page) => page.locator('input[type=file]').first();

export const caseBar = (page: Page) =>
  page.getByRole('region', { name: 'This patient', exact: true });

export const giveEye = (within: Page | Locator, name: string, eye: string) =>
  within
    .getByRole('radiogroup', { name: `Eye of ${name}` })
    .getByLabel(eye)
    .check();

export async function download(page: Page, button: string): Promise<Upload> {
  const coming = page.waitForEvent('download');
  await page.getByRole('button', { name: button }).click();
  const file = await coming;
  const buffer = readFileSync(await file.path());
  return { name: file.suggestedFilename(), mimeType: 'application/octet-stream', buffer };
}

let isIndexed = false;

/** Checks a resource against FHIR R4's own definitions and invariants. It throws on any error. */
export function validateFhir(resource: unknown): void {
  if (!isIndexed) {
    for (const part of ['types', 'resources'])
      indexStructureDefinitionBundle(readJson(`fhir/r4/profiles-${part}.json`) as []);
    isIndexed = true;
  }
  validateResource(resource as Resource);
}
