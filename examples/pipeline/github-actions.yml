# Save this as .github/workflows/water.yml, in a repository that has this folder's Makefile, its recipes and their
# fingerprints at its root, and Riffle's .deb in tools/.
name: water
on: [push, pull_request]
permissions:
  contents: read

jobs:
  bake:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - name: Install Riffle
        run: apt-get update && apt-get install -y --no-install-recommends make ./tools/riffle_*.deb
      # Riffle judges by content, so any earlier run's bakes are a safe start.
      - uses: actions/cache@v4
        with:
          path: out
          key: water-${{ github.sha }}
          restore-keys: water-
      - name: Bake, and compare with the fingerprints
        run: make --always-make --keep-going check
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: reports
          path: reports
      - uses: actions/upload-artifact@v4
        with:
          name: water
          path: out
