# shellcheck shell=bash

# Runs the named fuzz targets, or all. Fails if fuzz/artifacts holds any input that broke one.
fuzz() {
  local tools=$KERASCREEN_CACHE/cargo-fuzz targets=("$@") target status=0
  export PATH=$PATH:$tools/bin
  command -v cargo-fuzz >/dev/null || cargo install --locked --root "$tools" cargo-fuzz
  # The property tests write the seeds.
  cargo test --locked --package kerascreen-cli --test properties
  # So that the product's own versions of its libraries are fuzzed.
  cp Cargo.lock fuzz/

  # Sanitizers need a nightly compiler.
  local options=(--release --sanitizer none --codegen-units 16 --target-dir target/fuzz)
  cargo fuzz build "${options[@]}"

  [ $# -gt 0 ] || read -ra targets <<<"$(cargo fuzz list | xargs)"
  for target in "${targets[@]}"; do
    mkdir -p "fuzz/corpus/$target"
    # Forking lets a run go on after a finding.
    cargo fuzz run "${options[@]}" "$target" \
      "fuzz/corpus/$target" "target/tmp/fuzz/$target" -- -max_total_time="${FUZZ_SECONDS:-600}" \
      -fork=1 -ignore_crashes=1 -timeout=60 -rss_limit_mb=4096 || status=1
  done
  if find fuzz/artifacts -type f | grep -v slow-unit; then status=1; fi
  return $status
}
