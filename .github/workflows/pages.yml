# Publishes the page at the root of the repository's site, and the gallery under gallery/.
# First choose "GitHub Actions" as the source under Settings, Pages.
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/web-tools
      - name: Build the page
        run: web/build
      # Worked out afresh, so that a failed expectation stops it and it matches the page.
      - name: Build the gallery
        run: cargo run --release --locked -- run --out target/site/gallery
      - name: Add the page, and a copy to download
        run: |
          cp target/web/oddsmith.html target/site/index.html
          cp target/web/oddsmith.html target/site/
      - uses: actions/upload-pages-artifact@v4
        with:
          path: target/site

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
