import { run, testPackageFrom } from './support/consumer.ts';

testPackageFrom((folder) => {
  // scripts/test has built everything that the package holds.
  const name = run('.', 'npm', 'pack', '--ignore-scripts', '--pack-destination', folder);
  return [`./${name.trim()}`];
});
