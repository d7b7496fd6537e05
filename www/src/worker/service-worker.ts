/**
 * Serves the version that the page has accepted. It holds no list of its own, so the browser's
 * habit of replacing a service worker unasked cannot change which version runs.
 */

import { DOWNLOAD_HEADERS } from '../download/asset.ts';
import { Store } from '../download/store.ts';
import { claimLink } from '../download/turns.ts';

declare const self: ServiceWorkerGlobalScope;

async function stored(request: Request): Promise<Response | undefined> {
  const { origin, pathname } = new URL(request.url);
  const address = origin + pathname.replace(/\/$/, '/index.html');
  const store = await Store.find(self.registration.scope);
  const file = (await store?.accepted())?.files.find(({ url }) => url === address);
  return file && store?.get(file);
}

async function respond(request: Request): Promise<Response> {
  const response = await stored(request).catch(() => undefined);
  if (response) return response;
  const fetching = fetch(request);
  // Someone is waiting for this too.
  if (request.mode !== 'navigate') claimLink(fetching.then((it) => it.clone().arrayBuffer()));
  return fetching;
}

self.addEventListener('install', () => void self.skipWaiting());

// The page asks for this once it knows that it runs the accepted version, or that there is none.
self.addEventListener('message', (event) => event.waitUntil(self.clients.claim()));

self.addEventListener('fetch', (event) => {
  const { request } = event;
  const isDownload = request.headers.get('accept') === DOWNLOAD_HEADERS.accept;
  if (request.method === 'GET' && !isDownload) event.respondWith(respond(request));
});
