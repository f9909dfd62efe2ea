global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  # Each host runs its own "cartproof serve". Prometheus picks up a file that is
  # added to targets/, or changed, with no restart. /metrics needs no key.
  - job_name: cartproof
    file_sd_configs:
      - files: [targets/*.yml, targets/*.json]
