name: book

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 4 1 * *" # monthly, to find out when a download or a tool has rotted
  workflow_dispatch:

permissions:
  contents: read

env:
  IFKIT_REPOSITORY: ${{ github.server_url }}/${{ github.repository }}

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
          cache: pip
      - name: Keep the downloads, except in the monthly run
        if: github.event_name != 'schedule'
        uses: actions/cache@v4
        with:
          path: |
            ~/.cache/ifkit
            ~/.cache/huggingface
          key: data-${{ hashFiles('data/checksums/*', 'ifkit/pretrained.py') }}
      - run: make test
      - name: Fetch the open data that the live cells use
        run: .venv/bin/ifkit fetch --small
      - run: make test-site
      - name: Write the notebooks that Colab opens
        run: .venv/bin/ifkit notebooks colab/notebooks --solutions --repository "$IFKIT_REPOSITORY"
      - uses: actions/upload-artifact@v4
        with:
          name: colab
          path: colab
      - uses: actions/upload-pages-artifact@v3
        with:
          path: _build/html

  deploy:
    if: github.ref == 'refs/heads/main'
    needs: build
    runs-on: ubuntu-24.04
    concurrency: pages
    permissions:
      contents: write
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: colab
          path: ${{ runner.temp }}/colab
      - name: Put those notebooks on the branch colab
        run: |
          git config user.name "$GITHUB_ACTOR"
          git config user.email "$GITHUB_ACTOR@users.noreply.github.com"
          git switch --orphan colab
          cp -r "$RUNNER_TEMP/colab/." .
          git add notebooks
          git commit --message "Notebooks for Colab, from $GITHUB_SHA"
          git push --force origin colab
      - id: pages
        uses: actions/deploy-pages@v4
