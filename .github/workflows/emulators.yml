name: Conformance on emulators

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  conformance:
    name: API ${{ matrix.api }}, ${{ matrix.driver }} driver
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        api: [26, 30, 34, 35]
        driver: [builtin, stock]
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - name: Build
        run: |
          go build -o cartproof ./cmd/cartproof
          mkdir evidence
      - name: Let the emulator use KVM
        run: sudo chmod a+rw /dev/kvm
      - name: Run the suite
        uses: ReactiveCircus/android-emulator-runner@v2
        timeout-minutes: 80
        with:
          api-level: ${{ matrix.api }}
          target: default
          arch: x86_64
          profile: pixel_6
          # cartproof must do that itself, as on a user's emulator.
          disable-animations: false
          # The action runs each line in a shell of its own, and stops the emulator after the first that fails.
          script: |
            ./cartproof doctor -s emulator-5554 --json >evidence/doctor.json || true
            ./cartproof conformance --device emulator-5554 --driver ${{ matrix.driver }} --out evidence/trajectories --json >evidence/conformance.json; status=$?; timeout 60 adb -s emulator-5554 logcat -d -b all >evidence/logcat.txt; exit $status
      - name: Keep the reports and trajectories
        if: always()
        uses: actions/upload-artifact@v5
        with:
          name: api-${{ matrix.api }}-${{ matrix.driver }}
          path: evidence
