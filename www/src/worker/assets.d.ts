/** See `describedAssets` in www/build/assets.ts. */
declare module '*?asset' {
  const asset: import('../download/asset.ts').Asset;
  export default asset;
}
