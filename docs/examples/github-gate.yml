# .github/workflows/gate.yml: fails a pull request that slows a kernel.
name: Performance gate
on: pull_request
permissions:
  contents: read
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - uses: mamba-org/setup-micromamba@v3
        with:
          environment-file: environment.yml
      - name: Gate against the target branch
        shell: bash -el {0}
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: scripts/gate "$BASE" quick --markdown "$GITHUB_STEP_SUMMARY" --junit gate.xml
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: gate
          path: gate.xml
