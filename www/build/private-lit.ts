import type { Plugin } from 'vite';

const REGISTRY = '\0lit-registry';
const GLOBALS =
  /(?:\b\w+\.)?\b(litHtmlVersions|litElementVersions|reactiveElementVersions|litPropertyMetadata)\b/g;

/** Lit keeps four values on `window`. This keeps them in a module, out of a host page's way. */
export function privateLit(): Plugin {
  return {
    name: 'private-lit',
    resolveId: (id) => (id === REGISTRY ? id : null),
    load: (id) => (id === REGISTRY ? 'export default {};' : null),
    transform: {
      filter: {
        id: /node_modules\/(lit-html|lit-element|@lit)\//,
        code: new RegExp(GLOBALS.source),
      },
      handler: (code) =>
        `import litRegistry from ${JSON.stringify(REGISTRY)};${code.replace(GLOBALS, 'litRegistry.$1')}`,
    },
  };
}
