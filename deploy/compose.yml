# cartproof, Prometheus and Grafana on one Linux host, all on its loopback. They
# share the host's network, so that cartproof can reach its adb server.
version: "3.8"
services:
  cartproof:
    build: {context: .., dockerfile: deploy/Dockerfile}
    # For the host's emulators, add --device all.
    command: [serve, --out, /data/trajectories]
    environment:
      CARTPROOF_VERIFY_KEY: ${CARTPROOF_VERIFY_KEY:?set it to a long random key}
    network_mode: host
    stop_grace_period: 30s
    restart: unless-stopped
    volumes: ["cartproof:/data"]

  prometheus:
    image: prom/prometheus:v2.53.0
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --web.listen-address=127.0.0.1:9090
    network_mode: host
    restart: unless-stopped
    volumes: ["./prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]

  grafana:
    image: grafana/grafana:11.6.0
    environment:
      GF_SERVER_HTTP_ADDR: 127.0.0.1
      # Anyone on this host may look, and there is no account with a default password.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/cartproof.json
    network_mode: host
    restart: unless-stopped
    volumes: ["./grafana/provisioning:/etc/grafana/provisioning:ro", "./grafana/dashboards:/etc/grafana/dashboards:ro"]

volumes:
  cartproof:
  prometheus:
