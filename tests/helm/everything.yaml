image: {repository: registry.example.com/sre/evalmon, tag: "1.0", pullSecrets: [registry]}
postgresql: {existingSecret: database}
replicas: 2
config:
  judge: {api: anthropic, model: claude-opus-4-7}
  retention: {max_calls: 5000000}
files:
  smoke.yaml: {name: smoke, kind: latency, schedule: hourly, max_tokens: 8, cases: smoke.csv}
  smoke.csv: |
    id,input
    greet,"Say {{ hello }}, café."
suiteConfigMaps: [team-suites]
otlp: {tlsSecret: otlp-tls}
serviceMonitor: {enabled: true, labels: {release: monitoring}}
prometheusRule: {enabled: true, labels: {release: monitoring}}
grafana:
  dashboards: {enabled: true, annotations: {grafana_folder: evalmon}}
  alerts: {enabled: true, namespace: default}
ingress: {enabled: true, host: evalmon.example.com, className: traefik, tlsSecret: web-tls}
networkPolicy:
  enabled: true
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 443}, {port: 5432}]
serviceAccount:
  annotations: {example.com/role: evalmon}
env:
  - {name: TZ, value: UTC}
volumes:
  - {name: spare, emptyDir: {}}
volumeMounts:
  - {name: spare, mountPath: /spare}
podLabels: {team: sre}
podAnnotations: {example.com/note: "1"}
nodeSelector: {kubernetes.io/os: linux}
tolerations:
  - {key: monitoring, operator: Exists}
affinity:
  nodeAffinity:
    preferredDuringSchedulingIgnoredDuringExecution:
      - {weight: 1, preference: {matchExpressions: [{key: spot, operator: DoesNotExist}]}}
priorityClassName: system-cluster-critical
