groups:
  - name: cartproof
    rules:
      - alert: CartproofDown
        expr: |
          up{job="cartproof"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "A cartproof server does not answer."
          action: "Restart 'cartproof serve' on that host with the same --out; its unfinished episodes are void."

      - alert: CartproofAppCrashing
        expr: |
          sum by (instance) (rate(cartproof_verifier_results_total{verifier_id="NO_CRASH",status="FAIL"}[10m]))
          / sum by (instance) (rate(cartproof_verifier_results_total{verifier_id="NO_CRASH"}[10m])) > 0.002
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "NO_CRASH fails in more than 1 step in 500."
          action: "Find the device in the NO_CRASH panel, and read 'cartproof crashes -s SERIAL'."

      - alert: CartproofInvalidUI
        expr: |
          sum by (instance) (rate(cartproof_verifier_results_total{verifier_id="VALID_UI",status="FAIL"}[10m]))
          / sum by (instance) (rate(cartproof_verifier_results_total{verifier_id="VALID_UI"}[10m])) > 0.01
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "VALID_UI fails in more than 1 step in 100."
          action: "Run 'cartproof doctor -s SERIAL' on the device in the VALID_UI panel; another tool may hold its UI connection."

      - alert: CartproofWitnessesDisagree
        expr: |
          sum by (instance) (rate(cartproof_outcomes_total{outcome="disagreement"}[10m]))
          / sum by (instance) (rate(cartproof_outcomes_total[10m])) > 0.001
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Device and backend disagree in more than 1 episode in 1,000."
          action: "Pause training, and open such an episode in the dashboard: an agent cannot cause this through the screen, so check the profile's queries."

      - alert: CartproofManyVoid
        expr: |
          sum by (instance) (rate(cartproof_faults_total{code!="RELEASED"}[10m]))
          / (sum by (instance) (rate(cartproof_faults_total{code!="RELEASED"}[10m]))
            + sum by (instance) (rate(cartproof_rewards_total[10m]))
            + sum by (instance) (rate(cartproof_assisted_total[10m]))) > 0.05
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "More than 5% of episodes are void."
          action: "Look up the top code of the panel 'Faults by code' in docs/rewards.md; NOT_SETTLED often means an overloaded host."

      - alert: CartproofDevicesQuarantined
        expr: |
          sum by (instance) (cartproof_devices{state="quarantined"})
          / sum by (instance) (cartproof_devices) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "More than a tenth of the devices are quarantined."
          action: "Read last_fault in /v1/devices and restart those emulators; they are readmitted by themselves."

      - alert: CartproofLeasesExpiring
        expr: |
          sum by (instance) (rate(cartproof_leases_expired_total[10m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Leases keep expiring."
          action: "Check that the trainer is alive, and send heartbeats or raise lease_ttl_s."

      - alert: CartproofNoGradient
        expr: |
          sum by (instance) (rate(cartproof_groups_total{rewards="equal"}[10m]))
          / sum by (instance) (rate(cartproof_groups_total{rewards!="too_few"}[10m])) > 0.9
        for: 20m
        labels: {severity: warning}
        annotations:
          summary: "Over 90% of groups have equal rewards."
          action: "Change the mix of families and tiers, or train on score or progress."

      - alert: CartproofDiskFull
        expr: |
          cartproof_disk_full == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "New episodes are refused for lack of disk."
          action: "Make room in --out, or restart with --keep or --max-disk."
