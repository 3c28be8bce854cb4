# For a tag such as v0.1.0: builds the packages of each platform, and drafts a release with them.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu, since a binary needs at least the glibc that it was built on.
        runner: [ubuntu-22.04, ubuntu-22.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.runner }}
    steps:
      - name: Keep line ends as they are committed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Build
        env:
          RUSTUP_TOOLCHAIN: "1.95"
        run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
          pipx install "$(grep maturin scripts/requirements/packaging.txt)"
          scripts/package
          rm dist/*.tgz
      - name: Try the binary
        run: |
          mkdir unpacked
          tar -xzf dist/*.tar.gz -C unpacked
          covlens=$PWD/unpacked/covlens
          test "$("$covlens" --version)" = "covlens ${GITHUB_REF_NAME#v}"
          cd examples/cart
          if [[ $RUNNER_OS == Windows ]]; then
            "$covlens" import ../../crates/covlens/tests/stored/1/record.covlens
          else
            "$covlens" run
          fi
          "$covlens" report
          "$covlens" dashboard
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: ${{ matrix.runner }}
          path: dist

  release:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          path: dist
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          scripts/package --npm-only
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes dist/*
