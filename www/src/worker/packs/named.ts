/** The packs that a site names in its config file. docs/models.md describes it. */

import { type NamedPacks, PACK_ROLES } from '../../packs-protocol.ts';
import { Refusal } from '../../refusal.ts';
import { SITE_FOLDER } from '../../site.ts';
import { downloadFailed } from '../download.ts';

const CONFIG = 'kerascreen.config.json';

export async function sitePacks(): Promise<NamedPacks> {
  const url = new URL(CONFIG, SITE_FOLDER);
  const response = await fetch(url, { cache: 'no-cache' }).catch(failed);
  // Hosts of single-page apps answer with their home page for a file that they lack.
  if (response.status === 404 || (response.ok && isPage(response))) return {};
  const text = await (await bodyOf(response)).text();
  try {
    const { version, packs } = JSON.parse(text) as { version: unknown; packs: object };
    if (version !== 1) throw new Error('its "version" must be 1');
    const entries = Object.entries(packs).map(([role, address]) => {
      if (!PACK_ROLES.some((it) => it === role) || typeof address !== 'string')
        throw new Error(`"${role}" must be one of ${PACK_ROLES.join(', ')}, with an address`);
      return [role, new URL(address, url).href] as const;
    });
    return Object.fromEntries(entries);
  } catch (error) {
    throw new Refusal(
      'bad-pack',
      `This site’s ${CONFIG} cannot be read (${(error as Error).message}). Ask whoever runs the site to correct it.`,
    );
  }
}

export async function fileOf(source: string | Blob): Promise<Blob> {
  return typeof source === 'string' ? bodyOf(await fetch(source).catch(failed)) : source;
}

async function bodyOf(response: Response): Promise<Blob> {
  if (!response.ok) throw downloadFailed(`status ${response.status} for ${response.url}`);
  return response.blob().catch(failed);
}

function isPage(response: Response): boolean {
  return response.headers.get('content-type')?.startsWith('text/html') ?? false;
}

function failed(error: unknown): never {
  throw downloadFailed(error);
}
