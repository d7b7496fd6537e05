/** The element in an iframe. It speaks with its parent, and only if that has the named origin. */

import { checkObject } from './api/arguments.ts';
import { FRAME_METHODS, type FromFrame, type ToFrame } from './frame-protocol.ts';
import { EVENT_NAMES, HOST_ATTRIBUTES, Refusal } from './kerascreen.ts';
import { registerWindow } from './offline/windows.ts';

// The fragment, unlike a query, never reaches a server's log.
const { origin: host, ...attributes } = Object.fromEntries(
  new URLSearchParams(location.hash.slice(1)),
);
const element = document.createElement('kera-screen');

function post(message: FromFrame): void {
  parent.postMessage(message, { targetOrigin: host });
}

function listed<Name extends string>(name: unknown, names: readonly Name[]): Name {
  const found = names.find((it) => it === name);
  if (found) return found;
  throw new Refusal('bad-input', `"${String(name)}" is not one of: ${names.join(', ')}.`);
}

function setAttributes(values: Record<string, string | null>): void {
  const entries = Object.entries(checkObject(values, 'attributes'));
  for (const [name] of entries) listed(name, HOST_ATTRIBUTES);
  for (const [name, value] of entries) {
    if (value === null) element.removeAttribute(name);
    else element.setAttribute(name, value);
  }
}

async function answer(message: ToFrame): Promise<void> {
  const { id } = message;
  try {
    let value: unknown;
    if (message.type === 'kera-set') setAttributes(message.attributes);
    else {
      const method = element[listed(message.method, FRAME_METHODS)].bind(element);
      value = await Reflect.apply(method, undefined, message.args ?? []);
    }
    post({ type: 'kera-answer', id, value });
  } catch (error) {
    const { code, message } = Refusal.from(error);
    post({ type: 'kera-answer', id, refusal: { code, message } });
  }
}

function start(): void {
  if (!host || !URL.canParse(host) || new URL(host).origin !== host) {
    throw new Refusal(
      'bad-input',
      'Name the one origin that embeds this frame, as in frame.html#origin=https://portal.example',
    );
  }
  setAttributes(attributes);
  for (const type of EVENT_NAMES) {
    element.addEventListener(type, ({ detail }) => post({ type, detail } as FromFrame));
  }
  addEventListener('message', ({ source, origin, data }: MessageEvent<Partial<ToFrame> | null>) => {
    const isOurs = data?.type === 'kera-set' || data?.type === 'kera-call';
    if (source === parent && origin === host && isOurs) void answer(data as ToFrame);
  });
  registerWindow();
  element.fullPage = true;
  document.body.append(element);
  post({ type: 'kera-listening' });
}

try {
  start();
} catch (error) {
  // For whoever is setting up the portal.
  document.body.textContent = Refusal.from(error).message;
}
