# For "promtool test rules". Each alert fires for the host "bad", and not for "good".
rule_files: [alerts.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="cartproof",instance="bad"}', values: 0x30}
      - {series: 'up{job="cartproof",instance="good"}', values: 1x30}
    alert_rule_test:
      - eval_time: 30m
        alertname: CartproofDown
        exp_alerts:
          - exp_labels: {instance: bad, severity: critical, job: cartproof}
            exp_annotations:
              summary: "A cartproof server does not answer."
              action: "Restart 'cartproof serve' on that host with the same --out; its unfinished episodes are void."

  - interval: 1m
    input_series:
      - {series: 'cartproof_verifier_results_total{instance="bad",verifier_id="NO_CRASH",status="FAIL"}', values: 0+5x30}
      - {series: 'cartproof_verifier_results_total{instance="good",verifier_id="NO_CRASH",status="FAIL"}', values: 0+1x30}
      - {series: 'cartproof_verifier_results_total{instance="bad",verifier_id="NO_CRASH",status="PASS"}', values: 0+1000x30}
      - {series: 'cartproof_verifier_results_total{instance="good",verifier_id="NO_CRASH",status="PASS"}', values: 0+1000x30}
    alert_rule_test:
      - eval_time: 30m
        alertname: CartproofAppCrashing
        exp_alerts:
          - exp_labels: {instance: bad, severity: critical}
            exp_annotations:
              summary: "NO_CRASH fails in more than 1 step in 500."
              action: "Find the device in the NO_CRASH panel, and read 'cartproof crashes -s SERIAL'."

  - interval: 1m
    input_series:
      - {series: 'cartproof_verifier_results_total{instance="bad",verifier_id="VALID_UI",status="FAIL"}', values: 0+20x30}
      - {series: 'cartproof_verifier_results_total{instance="good",verifier_id="VALID_UI",status="FAIL"}', values: 0+5x30}
      - {series: 'cartproof_verifier_results_total{instance="bad",verifier_id="VALID_UI",status="PASS"}', values: 0+1000x30}
      - {series: 'cartproof_verifier_results_total{instance="good",verifier_id="VALID_UI",status="PASS"}', values: 0+1000x30}
    alert_rule_test:
      - eval_time: 30m
        alertname: CartproofInvalidUI
        exp_alerts:
          - exp_labels: {instance: bad, severity: warning}
            exp_annotations:
              summary: "VALID_UI fails in more than 1 step in 100."
              action: "Run 'cartproof doctor -s SERIAL' on the device in the VALID_UI panel; another tool may hold its UI connection."

  - interval: 1m
    input_series:
      - {series: 'cartproof_outcomes_total{instance="bad",outcome="disagreement"}', values: 0+1x30}
      - {series: 'cartproof_outcomes_total{instance="good",outcome="disagreement"}', values: 0x30}
      - {series: 'cartproof_outcomes_total{instance="bad",outcome="success"}', values: 0+100x30}
      - {series: 'cartproof_outcomes_total{instance="good",outcome="success"}', values: 0+100x30}
    alert_rule_test:
      - eval_time: 30m
        alertname: CartproofWitnessesDisagree
        exp_alerts:
          - exp_labels: {instance: bad, severity: critical}
            exp_annotations:
              summary: "Device and backend disagree in more than 1 episode in 1,000."
              action: "Pause training, and open such an episode in the dashboard: an agent cannot cause this through the screen, so check the profile's queries."

  - interval: 1m
    input_series:
      - {series: 'cartproof_faults_total{instance="bad",code="NOT_SETTLED"}', values: 0+10x30}
      - {series: 'cartproof_faults_total{instance="good",code="NOT_SETTLED"}', values: 0+1x30}
      - {series: 'cartproof_faults_total{instance="bad",code="RELEASED"}', values: 0x30}
      - {series: 'cartproof_faults_total{instance="good",code="RELEASED"}', values: 0+50x30}
      - {series: 'cartproof_rewards_total{instance="bad",reward="1"}', values: 0+100x30}
      - {series: 'cartproof_rewards_total{instance="good",reward="1"}', values: 0+1x30}
      - {series: 'cartproof_assisted_total{instance="bad",assistance="fork"}', values: 0x30}
      - {series: 'cartproof_assisted_total{instance="good",assistance="fork"}', values: 0+100x30}
    alert_rule_test:
      - eval_time: 30m
        alertname: CartproofManyVoid
        exp_alerts:
          - exp_labels: {instance: bad, severity: warning}
            exp_annotations:
              summary: "More than 5% of episodes are void."
              action: "Look up the top code of the panel 'Faults by code' in docs/rewards.md; NOT_SETTLED often means an overloaded host."

  - interval: 1m
    input_series:
      - {series: 'cartproof_devices{instance="bad",state="quarantined"}', values: 4x30}
      - {series: 'cartproof_devices{instance="good",state="quarantined"}', values: 1x30}
      - {series: 'cartproof_devices{instance="bad",state="leased"}', values: 16x30}
      - {series: 'cartproof_devices{instance="good",state="leased"}', values: 16x30}
    alert_rule_test:
      - eval_time: 30m
        alertname: CartproofDevicesQuarantined
        exp_alerts:
          - exp_labels: {instance: bad, severity: warning}
            exp_annotations:
              summary: "More than a tenth of the devices are quarantined."
              action: "Read last_fault in /v1/devices and restart those emulators; they are readmitted by themselves."

  - interval: 1m
    input_series:
      - {series: 'cartproof_leases_expired_total{instance="bad"}', values: 0+1x30}
      - {series: 'cartproof_leases_expired_total{instance="good"}', values: 0 8x29}
    alert_rule_test:
      - eval_time: 30m
        alertname: CartproofLeasesExpiring
        exp_alerts:
          - exp_labels: {instance: bad, severity: warning}
            exp_annotations:
              summary: "Leases keep expiring."
              action: "Check that the trainer is alive, and send heartbeats or raise lease_ttl_s."

  - interval: 1m
    input_series:
      - {series: 'cartproof_groups_total{instance="bad",rewards="equal"}', values: 0+19x30}
      - {series: 'cartproof_groups_total{instance="good",rewards="equal"}', values: 0+5x30}
      - {series: 'cartproof_groups_total{instance="bad",rewards="varied"}', values: 0+1x30}
      - {series: 'cartproof_groups_total{instance="good",rewards="varied"}', values: 0+5x30}
    alert_rule_test:
      - eval_time: 30m
        alertname: CartproofNoGradient
        exp_alerts:
          - exp_labels: {instance: bad, severity: warning}
            exp_annotations:
              summary: "Over 90% of groups have equal rewards."
              action: "Change the mix of families and tiers, or train on score or progress."

  - interval: 1m
    input_series:
      - {series: 'cartproof_disk_full{instance="bad"}', values: 1x30}
      - {series: 'cartproof_disk_full{instance="good"}', values: 0x30}
    alert_rule_test:
      - eval_time: 30m
        alertname: CartproofDiskFull
        exp_alerts:
          - exp_labels: {instance: bad, severity: critical}
            exp_annotations:
              summary: "New episodes are refused for lack of disk."
              action: "Make room in --out, or restart with --keep or --max-disk."
