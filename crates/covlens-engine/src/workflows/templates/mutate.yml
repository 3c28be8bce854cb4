name: covlens mutate

on:
  schedule:
    - cron: "23 3 * * *"
  workflow_dispatch:

concurrency:
  group: covlens-mutate-${{ github.ref }}

<<settings>>

jobs:
  mutate:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    permissions:
      contents: read
    steps:
      <<preparation>>

      # The dashboard reuses verdicts. This tries a seventh of the mutants anew, another each day.
      - name: Try today's mutants
        working-directory: ${{ env.COVLENS_PROJECT }}
        run: |
          shard=$(date --utc +%u)/7
          covlens mutate --shard "$shard" --afresh | tee "$RUNNER_TEMP/mutants.txt"
          {
            printf '### Mutants, part %s\n\n' "$shard"
            tail -n 1000 "$RUNNER_TEMP/mutants.txt" | cut -c -300 | sed 's/^/    /'
          } >> "$GITHUB_STEP_SUMMARY"
          covlens mutate --shard "$shard" --format json > "$RUNNER_TEMP/mutants.json"
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: covlens-mutants
          path: ${{ runner.temp }}/mutants.json
          overwrite: true
          retention-days: 14
