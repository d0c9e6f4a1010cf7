# Fails a pull request that makes clustering worse or slower.
# Copy it to .github/workflows/ in a project whose executable calls recluster::cli::main, and set `env`.
name: Clustering gate

on: pull_request

permissions:
  contents: read

env:
  BIN: recluster
  EXPERIMENT: experiments/regression.yaml

jobs:
  gate:
    runs-on: ubuntu-latest
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          path: base
          ref: ${{ github.event.pull_request.base.sha }}
          persist-credentials: false
      - uses: actions/checkout@v4
        with:
          path: change
          persist-credentials: false

      # Both are built before either is timed. They share their compiled dependencies.
      - name: Build the base and the change
        run: |
          for side in base change; do
            cargo build --release --bin "$BIN" --manifest-path "$side/Cargo.toml" --target-dir target
            cp "target/release/$BIN" "$side-executable"
            # Cargo would take the change for built, since its files are older than the base's build.
            find change -type f -exec touch {} +
          done

      # Status 1 means that a run failed. The comparison says whether that is new.
      - name: Time both on this runner
        run: |
          for side in base change; do
            "./$side-executable" run "$side/$EXPERIMENT" --jobs 1 --out "results/$side" || [ $? -eq 1 ]
          done

      - name: Compare
        run: |
          compare() { ./change-executable compare results/base results/change "$@"; }
          compare --format markdown >> "$GITHUB_STEP_SUMMARY" || true
          compare --format junit > results/junit.xml || true
          compare --format benchmark > results/benchmark.json || true
          compare

      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: clustering-results
          path: results
