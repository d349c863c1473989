# The demo, with Prometheus, Alertmanager and Grafana. It needs no key and costs nothing.
#
#   docker compose -f deploy/compose.yaml up --build
#
# evalmon http://127.0.0.1:9464, Grafana :3000, Prometheus :9090, Alertmanager :9093.
# All four share the host's network and listen only on loopback, so none needs a password.
# In Docker Desktop, turn on host networking first.
name: evalmon

x-service: &service
  network_mode: host
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  evalmon:
    <<: *service
    build: {context: .., dockerfile: deploy/Dockerfile}
    command: [demo, --port, "9464"]
    read_only: true
    tmpfs: [/tmp]
    stop_grace_period: 30s

  prometheus:
    <<: *service
    image: prom/prometheus:v3.5.0
    command:
      - --config.file=/etc/prometheus/prometheus.yaml
      - --storage.tsdb.path=/prometheus
      - --web.listen-address=127.0.0.1:9090
    volumes:
      - ./compose/prometheus.yaml:/etc/prometheus/prometheus.yaml:ro
      - ../dashboards/prometheus/rules.yaml:/etc/prometheus/rules.yaml:ro

  alertmanager:
    <<: *service
    image: prom/alertmanager:v0.28.1
    command:
      - --config.file=/etc/alertmanager/alertmanager.yaml
      - --storage.path=/alertmanager
      - --web.listen-address=127.0.0.1:9093
      - --cluster.listen-address=
    volumes:
      - ../dashboards/alertmanager/alertmanager.yaml:/etc/alertmanager/alertmanager.yaml:ro

  grafana:
    <<: *service
    image: grafana/grafana:13.2.3
    environment:
      GF_SERVER_HTTP_ADDR: 127.0.0.1
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_ANONYMOUS_ORG_ROLE: Editor
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
    volumes:
      - ./compose/grafana-datasource.yaml:/etc/grafana/provisioning/datasources/evalmon.yaml:ro
      - ./compose/grafana-dashboards.yaml:/etc/grafana/provisioning/dashboards/evalmon.yaml:ro
      - ../dashboards/grafana/alerts.yaml:/etc/grafana/provisioning/alerting/evalmon.yaml:ro
      - ../dashboards/grafana:/etc/grafana/evalmon:ro
