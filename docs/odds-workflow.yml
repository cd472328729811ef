# Save this as .github/workflows/odds.yml in the repository that holds your analyses/ and output/.
name: Odds

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  # Fill in these two: the address that you cloned oddsmith from, and the commit that you run (`git rev-parse HEAD`).
  ODDSMITH_GIT: ""
  ODDSMITH_COMMIT: ""

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5

      - name: Reuse oddsmith from an earlier run
        id: cache
        uses: actions/cache/restore@v5
        with:
          path: ~/.cargo/bin/oddsmith
          key: oddsmith-${{ runner.os }}-${{ env.ODDSMITH_COMMIT }}

      - name: Install oddsmith
        if: steps.cache.outputs.cache-hit != 'true'
        run: |
          cargo install --locked --git "${ODDSMITH_GIT:?fill this in at the top of the workflow}" \
            --rev "${ODDSMITH_COMMIT:?fill this in at the top of the workflow}" oddsmith

      # Saved now, since a job that fails saves nothing at its end.
      - name: Keep oddsmith for later runs
        if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/cache/save@v5
        with:
          path: ~/.cargo/bin/oddsmith
          key: ${{ steps.cache.outputs.cache-primary-key }}

      - name: Check the odds
        shell: bash
        run: oddsmith check --markdown | tee -a "$GITHUB_STEP_SUMMARY"
