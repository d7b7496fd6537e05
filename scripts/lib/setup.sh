# shellcheck shell=bash
# What every script starts with: the repository's root, Rust, and the npm packages.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

# shellcheck source=scripts/lib/toolchain.sh
source scripts/lib/toolchain.sh
# shellcheck source=scripts/lib/background.sh
source scripts/lib/background.sh

if ! command -v npm >/dev/null; then
  echo "KeraScreen needs Node.js 20.19 or later. Install it (https://nodejs.org), then run this again." >&2
  exit 1
fi
if [ ! node_modules/.package-lock.json -nt package-lock.json ]; then
  npm ci --ignore-scripts --no-audit --no-fund
fi
export PATH=$PWD/node_modules/.bin:$PATH
