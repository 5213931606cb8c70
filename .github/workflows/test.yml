name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm install
      # Each later step runs even after a failure, so that one run shows all that is wrong on a system.
      - name: Install and run as a user does
        env:
          CLAUDE_CONFIG_DIR: ${{ runner.temp }}/config
        run: |
          node bin/install.js --yes
          node bin/npm-cli.js doctor
      - run: npm test
        if: ${{ !cancelled() && runner.os == 'Linux' }}
      - name: Test all but the other clients, whose harness needs Linux
        run: npx bun test --parallel --path-ignore-patterns "test/other-clients/**"
        if: ${{ !cancelled() && runner.os != 'Linux' }}
      - run: npm run lint
        if: ${{ !cancelled() }}
