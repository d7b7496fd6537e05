// Both ways to embed KeraScreen. In your portal, SITE is wherever you host the built site.
const SITE = new URL('../', location.href);
const SETTINGS = { modules: 'photo work-up keratoconus' };

const byId = (id) => document.getElementById(id);

async function embedElement(onEvent) {
  const { EVENT_NAMES } = await import(new URL('kerascreen.js', SITE));
  const element = document.createElement('kera-screen');
  for (const [name, value] of Object.entries(SETTINGS)) element.setAttribute(name, value);
  for (const name of EVENT_NAMES) element.addEventListener(name, onEvent);
  byId('screen').append(element);
  return {
    setCase: (id) => element.setAttribute('case-id', id),
    addFiles: (files, options) => element.addFiles(files, options),
  };
}

function embedFrame(onEvent) {
  const frame = document.createElement('iframe');
  const fragment = new URLSearchParams({ origin: location.origin, ...SETTINGS });
  frame.src = new URL(`frame.html#${fragment}`, SITE);
  frame.title = 'KeraScreen';
  frame.allow = 'camera; clipboard-write';
  byId('screen').append(frame);

  const send = (message) => frame.contentWindow.postMessage(message, SITE.origin);
  return new Promise((resolve) => {
    addEventListener('message', ({ source, origin, data }) => {
      if (source !== frame.contentWindow || origin !== SITE.origin) return;
      if (data.detail) onEvent(data);
      if (data.type !== 'kera-listening') return;
      resolve({
        setCase: (id) => send({ type: 'kera-set', attributes: { 'case-id': id } }),
        addFiles: (...args) => send({ type: 'kera-call', method: 'addFiles', args }),
      });
    });
  });
}

function listEvent({ type, detail }) {
  // Always file a finding under the id that it echoes, and show its evidence line with it.
  const finding = detail.result?.lesion ?? detail.keratoconus;
  const evidence = (detail.result ?? detail.keratoconus)?.evidence.line;
  const item = document.createElement('li');
  const parts = [type, detail.caseId, detail.eye, finding?.verdict, detail.code, evidence];
  item.textContent = parts.filter(Boolean).join(' · ');
  byId('events').prepend(item);
}

const form = new URLSearchParams(location.search).get('form') === 'frame' ? 'frame' : 'element';
document.querySelector(`a[href$=${form}]`).ariaCurrent = 'page';
const screen = await (form === 'frame' ? embedFrame : embedElement)(listEvent);

screen.setCase(byId('case').value);
byId('case').onchange = ({ target }) => screen.setCase(target.value);
byId('files').onchange = ({ target }) => {
  screen.addFiles([...target.files], { eye: byId('eye').value });
  target.value = '';
};
