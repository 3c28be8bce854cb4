name: covlens dashboard

on:
  push:
    branches:
      - <<branch>>
  pull_request:

# Pushes take turns, so that an older site never replaces a newer one.
concurrency:
  group: covlens-dashboard-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

<<settings>>

jobs:
  # The only job that runs the project's code. It can write nothing to the repository.
  measure:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    outputs:
      has-site: ${{ steps.results.outputs.has-site }}
      has-snapshot: ${{ steps.results.outputs.has-snapshot }}
    steps:
      <<preparation>>

      - name: Run the pipeline
        if: github.event_name == 'push'
        working-directory: ${{ env.COVLENS_PROJECT }}
        run: |
          covlens dashboard --all --snapshot

      - name: Test the pull request
        id: tests
        if: github.event_name == 'pull_request'
        working-directory: ${{ env.COVLENS_PROJECT }}
        run: |
          covlens run --paths
      - name: Report the coverage of the change
        if: ${{ !cancelled() && steps.tests.outcome != 'skipped' }}
        working-directory: ${{ env.COVLENS_PROJECT }}
        run: |
          # The second command has the same status, and is the gate.
          covlens diff --format markdown >> "$GITHUB_STEP_SUMMARY" || true
          covlens diff --format github
      - name: Report the mutants of the change
        if: ${{ !cancelled() && steps.tests.outcome == 'success' }}
        working-directory: ${{ env.COVLENS_PROJECT }}
        run: |
          covlens mutate --changed | tee "$RUNNER_TEMP/mutants.txt"
          {
            printf '\n### Mutants in the change\n\n'
            tail -n 1000 "$RUNNER_TEMP/mutants.txt" | cut -c -300 | sed 's/^/    /'
          } >> "$GITHUB_STEP_SUMMARY"
      - name: Write the pull request's site
        if: ${{ !cancelled() && steps.tests.outcome != 'skipped' }}
        working-directory: ${{ env.COVLENS_PROJECT }}
        run: |
          covlens dashboard --base "origin/$GITHUB_BASE_REF"

      # Failing tests fail this job, but their results are still published.
      - name: Collect the results
        id: results
        if: ${{ !cancelled() && steps.prepared.outcome == 'success' }}
        working-directory: ${{ env.COVLENS_PROJECT }}
        run: |
          if [[ -f .covlens/site/index.html ]]; then
            cp -r .covlens/site "$RUNNER_TEMP/site"
            echo "has-site=true" >> "$GITHUB_OUTPUT"
          fi
          mapfile -d '' snapshots < <(git ls-files -z --others --modified 'coverage_history/*.json')
          if [[ $GITHUB_EVENT_NAME == push && ${#snapshots[@]} -gt 0 ]]; then
            mkdir "$RUNNER_TEMP/snapshot"
            cp "${snapshots[@]}" "$RUNNER_TEMP/snapshot"
            covlens export "$RUNNER_TEMP/main.covlens"
            echo "has-snapshot=true" >> "$GITHUB_OUTPUT"
          fi
      - uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
        if: ${{ !cancelled() && steps.results.outputs.has-snapshot }}
        with:
          path: ${{ runner.temp }}/main.covlens
          key: covlens-record-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        if: ${{ !cancelled() && steps.results.outputs.has-snapshot }}
        with:
          name: covlens-snapshot
          path: ${{ runner.temp }}/snapshot
          overwrite: true
      - uses: actions/upload-pages-artifact@fc324d3547104276b827a68afc52ff2a11cc49c9 # v5.0.0
        if: ${{ !cancelled() && steps.results.outputs.has-site && github.event_name == 'push' }}
        with:
          path: ${{ runner.temp }}/site
          include-hidden-files: true
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        if: ${{ !cancelled() && steps.results.outputs.has-site && github.event_name == 'pull_request' }}
        with:
          name: covlens-site
          path: ${{ runner.temp }}/site
          overwrite: true
          retention-days: 14

  snapshot:
    needs: measure
    if: ${{ !cancelled() && github.event_name == 'push' && needs.measure.outputs.has-snapshot }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: covlens-snapshot
          path: ${{ runner.temp }}/snapshot
      # A push with the workflow's token starts no workflow, and [skip ci] says so to other services.
      - name: Commit the snapshot
        run: |
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          history=$COVLENS_PROJECT/coverage_history
          # The branch may move at any time, so each attempt starts from its tip.
          for attempt in 1 2 3 4 5; do
            git fetch --quiet origin "$GITHUB_REF"
            git reset --quiet --hard FETCH_HEAD
            mkdir -p "$history"
            cp "$RUNNER_TEMP"/snapshot/*.json "$history"
            git --literal-pathspecs add --force "$history"
            if git diff --cached --quiet; then
              exit 0
            fi
            git commit --quiet --message "Add the covlens snapshot of ${GITHUB_SHA:0:12} [skip ci]"
            if git push --quiet origin "HEAD:$GITHUB_REF"; then
              exit 0
            fi
            sleep "$((attempt - 1))"
          done
          echo "::error::Cannot push the snapshot. Does a rule protect the branch?"
          exit 1

  pages:
    needs: measure
    if: ${{ !cancelled() && github.event_name == 'push' && needs.measure.outputs.has-site }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/deploy-pages@cd2ce8fcbc39b97be8ca5fce6e763baed58fa128 # v5.0.0
        id: deployment
