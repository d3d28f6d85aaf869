# .github/workflows/gate.yml: fails a pull request that slows a kernel.
name: Performance gate
on: pull_request
permissions:
  contents: read
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - name: Gate against the target branch
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: scripts/gate "$BASE" quick --markdown "$GITHUB_STEP_SUMMARY" --junit gate.xml
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: gate
          path: gate.xml
