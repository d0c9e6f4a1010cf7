# What the check-* scripts share. It sets $recluster from their first argument, and moves into a
# scratch folder. On exit, the folder and any background jobs go.
set -euo pipefail

fail() {
  echo "${0##*/}: $*" >&2
  exit 1
}

[[ -x ${1:-} ]] || fail "give the path of a recluster executable"
recluster=$(realpath "$1")
scratch=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null || true; wait; rm -rf "$scratch"' EXIT
cd "$scratch"

# exits STATUS ARGUMENT...: runs recluster, which must exit with STATUS. Its output is left in `said`.
exits() {
  local status=0
  "$recluster" "${@:2}" >said 2>&1 || status=$?
  ((status == $1)) || fail "recluster ${*:2} exited with $status, not $1: $(cat said)"
}

# said TEXT: the last command must have printed TEXT, wherever its lines were wrapped.
said() {
  [[ $(tr -s ' \n' ' ' <said) == *"$1"* ]] || fail "expected \"$1\" in: $(cat said)"
}

# await COMMAND...: waits until COMMAND succeeds.
await() {
  local deadline=$((SECONDS + 120))
  until "$@"; do
    ((SECONDS < deadline)) || fail "gave up waiting for: $*"
    sleep 0.01
  done
}

# same_runs FOLDER: its runs.csv must be that of the uninterrupted run in `whole`.
same_runs() {
  cmp whole/runs.csv "$1/runs.csv" || fail "$1/runs.csv differs from an uninterrupted run's"
}

# A command algorithm, for runs whose end a check must control. It makes the file `started`, and then
# gives no answer while the file `hold` exists.
write_held_algorithm() {
  cat >"$1/held.sh" <<'SCRIPT'
while read -r request; do
  touch started
  while [ -e hold ]; do sleep 0.05; done
  echo '{"labels": [0, 0, 0, 1, 1, 1]}'
done
SCRIPT
}
