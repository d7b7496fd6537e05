# shellcheck shell=bash
# Runs a command on whatever processor time the rest of the script leaves idle.

# Takes a name for the job, then its command. Its output is held back until `finish`.
in_background() {
  mkdir -p target/logs
  # Job control gives it a process group, so that its children slow and stop with it.
  set -m
  "${@:2}" </dev/null >"target/logs/$1.log" 2>&1 &
  set +m
  printf -v "job_$1" %d $!
  renice -n 10 -g $! >/dev/null 2>&1 || true
}

# Waits for a job, prints its output, and fails if it failed.
finish() {
  local job=job_$1 status=0
  wait "${!job}" || status=$?
  cat "target/logs/$1.log"
  return $status
}

stop_jobs() {
  local job
  for job in $(jobs -pr); do kill -- "-$job" 2>/dev/null || true; done
}
trap stop_jobs EXIT
