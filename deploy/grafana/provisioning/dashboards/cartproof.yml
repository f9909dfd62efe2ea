apiVersion: 1
providers:
  - name: cartproof
    type: file
    options:
      path: /etc/grafana/dashboards
