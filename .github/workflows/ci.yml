name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup update stable
      - run: bash .ci/run

  container:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: hadolint/hadolint-action@v3.1.0
      - run: docker build --platform linux/amd64 -t deckpilot .
      - name: It plays on ONNX Runtime within the hosted limits
        run: |
          docker run --rm --memory 256m --cpus 0.25 --read-only --network none \
            deckpilot goldfish --games 50 --json > report.json
          jq -e '.games == 50 and .fallbacks == 0 and .mean_turn < 5.48' report.json
      - name: By default it looks for a hosted seat
        run: |
          status=0
          docker run --rm --network none deckpilot 2> error.txt || status=$?
          test "$status" -eq 2
          grep COWORLD_PLAYER_WS_URL error.txt
      - name: A server is healthy, and every command stops within Docker's ten seconds
        run: |
          docker run --detach --name server --read-only --network none deckpilot serve --listen 8765
          docker run --detach --name measure --network none deckpilot goldfish --games 100000000
          sleep 5
          docker exec server /usr/local/bin/deckpilot health | grep 127.0.0.1:8765
          docker stop server measure
          test "$(docker wait server)" -eq 0
          test "$(docker wait measure)" -eq 143
