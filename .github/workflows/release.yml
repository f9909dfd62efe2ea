name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheel:
    name: Wheel on ${{ matrix.runner }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    strategy:
      matrix:
        # The oldest Ubuntu, as a wheel needs the glibc that it was built with.
        runner: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel]
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Check that the tag is the package's version
        if: github.ref_type == 'tag'
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" python/pyproject.toml
      # Outside the checkout, or the binary would report changes to its commit.
      - name: Build
        run: python -m pip wheel --no-deps --wheel-dir "$RUNNER_TEMP/dist" ./python
      - name: Tag it with the glibc that it needs
        if: runner.os == 'Linux'
        run: |
          python -m pip install auditwheel patchelf
          mv "$RUNNER_TEMP/dist" "$RUNNER_TEMP/plain"
          auditwheel repair --wheel-dir "$RUNNER_TEMP/dist" "$RUNNER_TEMP"/plain/*.whl
      - name: Use it without Go
        working-directory: ${{ runner.temp }}
        run: |
          python -m venv fresh
          fresh/bin/pip install dist/*.whl
          fresh/bin/cartproof --version | grep -x "commit $GITHUB_SHA"
          fresh/bin/cartproof run --family VU-CHECKOUT -n 2
          env PATH=/nowhere fresh/bin/python -c 'import cartproof; print(cartproof.Client().reset().observation.text)'
      - uses: actions/upload-artifact@v5
        with:
          name: wheel-${{ matrix.runner }}
          path: ${{ runner.temp }}/dist/*.whl
          if-no-files-found: error

  draft:
    name: Draft the release
    if: github.ref_type == 'tag'
    needs: wheel
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          pattern: wheel-*
          merge-multiple: true
      - name: Attach the wheels
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum ./*.whl >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*.whl SHA256SUMS
