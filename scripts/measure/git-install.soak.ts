/** Installs the last commit from a git URL, which builds everything from nothing. */

import { pathToFileURL } from 'node:url';

import { testPackageFrom } from '../../tests/support/consumer.ts';

testPackageFrom(() => [`git+${pathToFileURL('.').href}`]);
