/** The build that the site's own pages came from. A host's page has none. */
export function pageBuild(): string | undefined {
  return document.querySelector<HTMLMetaElement>('meta[name=kerascreen-build]')?.content;
}
