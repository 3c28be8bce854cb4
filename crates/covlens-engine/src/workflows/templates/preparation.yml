- uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
  with:
    fetch-depth: 0
    submodules: recursive
    persist-credentials: false

- name: Fetch covlens
  id: source
  env:
    SOURCE: ${{ vars.COVLENS_SOURCE || env.COVLENS_DEFAULT_SOURCE }}
  run: |
    if [[ -z $SOURCE ]]; then
      echo "::error::Set the repository variable COVLENS_SOURCE to the git URL of covlens."
      exit 1
    fi
    IFS='#' read -r url revision <<< "$SOURCE"
    git init --quiet "$RUNNER_TEMP/covlens-source"
    cd "$RUNNER_TEMP/covlens-source"
    git fetch --quiet --depth 1 -- "$url" "${revision:-HEAD}"
    git checkout --quiet FETCH_HEAD
    # Runner images differ in their C library.
    echo "key=covlens-binary-${ImageOS:-}-$RUNNER_ARCH-$(git rev-parse HEAD)" >> "$GITHUB_OUTPUT"
    echo "$RUNNER_TEMP/covlens/bin" >> "$GITHUB_PATH"
- uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
  id: binary
  with:
    path: ${{ runner.temp }}/covlens
    key: ${{ steps.source.outputs.key }}
- name: Build covlens
  if: steps.binary.outputs.cache-hit != 'true'
  env:
    RUST: <<rust>>
  run: |
    cd "$RUNNER_TEMP/covlens-source"
    rustup toolchain install "$RUST" --profile minimal --no-self-update
    cargo "+$RUST" install --locked --path crates/covlens --root "$RUNNER_TEMP/covlens"
- uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
  if: steps.binary.outputs.cache-hit != 'true'
  with:
    path: ${{ runner.temp }}/covlens
    key: ${{ steps.source.outputs.key }}

<<setup>>

# Only pushes save a record, and the prefix finds the newest.
- uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
  with:
    path: ${{ runner.temp }}/main.covlens
    key: covlens-record-${{ github.run_id }}-${{ github.run_attempt }}
    restore-keys: covlens-record-
- name: Import the main branch's record
  id: prepared
  working-directory: ${{ env.COVLENS_PROJECT }}
  run: |
    # This folder marks the project's root.
    mkdir -p .covlens
    if [[ -f $RUNNER_TEMP/main.covlens ]]; then
      covlens import "$RUNNER_TEMP/main.covlens" || echo "::warning::Going on without that record."
    fi
