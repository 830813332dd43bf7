name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest }
          - { os: ubuntu-24.04-arm, archive: linux-arm64 }
          - { os: macos-latest, archive: darwin-arm64 }
          - { os: macos-15-intel, archive: darwin-x64 }
          - { os: windows-latest, archive: windows-x64 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - name: The offline suite, which on macOS and Windows meets the real system
        run: npm test
      - run: npm run test:package
        if: runner.os == 'Linux'
      - run: npm run lint
      - run: npm run typecheck
      - run: npm run build -- portable
      - name: The suite in the mode that cross-built archives use
        run: npx vitest run
        env:
          XIANGXIN_TEST_BINARY: ${{ github.workspace }}/dist/portable/xiangxin-hook${{ runner.os == 'Windows' && '.exe' || '' }}
      - name: The archive in native mode, which cannot be cross-built
        if: matrix.archive && github.ref_type == 'tag'
        run: npm run release -- ${{ matrix.archive }}
        shell: bash
      - uses: actions/upload-artifact@v6
        if: matrix.archive && github.ref_type == 'tag'
        with:
          name: ${{ matrix.archive }}
          path: dist/release/xiangxin-hook-*

  musl:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, archive: linux-x64-musl }
          - { os: ubuntu-24.04-arm, archive: linux-arm64-musl }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      # Not a container job, since actions do not run in Alpine on arm64.
      - name: The archive in native mode, built and tried in Alpine
        run: >
          docker run --rm --volume "$PWD:/repo" --workdir /repo node:20-alpine sh -ec
          'apk add git; npm run release -- ${{ matrix.archive }}; npx vitest run test/hosts/same-verdict'
      - uses: actions/upload-artifact@v6
        if: github.ref_type == 'tag'
        with:
          name: ${{ matrix.archive }}
          path: dist/release/xiangxin-hook-*

  hosts:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: Let the runner's user make the loopback-only namespace
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm run test:hosts

  release:
    if: github.ref_type == 'tag'
    needs: [test, musl, hosts]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - name: The tag names the package's version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - run: npm run release
      - name: Native archives replace the cross-built ones
        uses: actions/download-artifact@v7
        with:
          path: dist/release
          merge-multiple: true
      - run: sha256sum install.sh xiangxin* > SHA256SUMS
        working-directory: dist/release
      - run: gh release create "$GITHUB_REF_NAME" dist/release/* --verify-tag --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
