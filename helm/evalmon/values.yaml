# No image is published. Build deploy/Dockerfile, push it, and name it here.
image:
  repository: evalmon
  tag: "" # default: the chart's appVersion
  pullPolicy: IfNotPresent
  pullSecrets: [] # names

# Each key of this Secret becomes an environment variable. It needs EVALMON_TOKEN (for the pages),
# EVALMON_OTLP_TOKEN (for senders of traces), and your providers' keys, such as ANTHROPIC_API_KEY.
# The chart makes no secret of its own, so it renders the same every time.
existingSecret: evalmon

# With a Secret that holds a PostgreSQL URL, evalmon runs as replicas, and needs no volume.
postgresql:
  existingSecret: ""
  urlKey: uri

replicas: null # default: 1 on SQLite, 3 on PostgreSQL

# The volume for SQLite. Uninstalling keeps it.
persistence:
  size: 10Gi
  storageClass: "" # default: the cluster's. It must be block storage, not NFS.
  existingClaim: ""

# evalmon.yaml, less `listen`, `store`, `suites` and the OTLP addresses, which the chart sets.
# Without `targets`, it probes this one:
#   targets:
#     prod: {api: anthropic, model: claude-sonnet-4-6}
config: {}

# Which of the image's starter suites to run, by file name without .yaml. The default is those
# that run at least hourly, none of which needs a judge.
starterSuites: [heartbeat, latency, cache, fingerprint]

# Files to put beside evalmon.yaml: suites, their cases and prompts. Each is text or a mapping.
#   files:
#     smoke.yaml: {name: smoke, kind: latency, cases: [{id: greet, input: Say hello.}]}
files: {}

# Names of your own ConfigMaps of suites. Each is mounted under /etc/evalmon-suites.
suiteConfigMaps: []

# Your own ConfigMap with an evalmon.yaml, in place of `config`, `starterSuites` and `files`.
# docs/kubernetes.md gives the lines that it must have.
existingConfigMap: ""

otlp:
  tlsSecret: "" # a kubernetes.io/tls Secret, for both OTLP ports

bindAddress: 0.0.0.0 # "::" in an IPv6 cluster

# There is no CPU limit, because throttling would be measured as the provider's latency.
resources:
  requests: {cpu: 100m, memory: 384Mi}
  limits: {memory: 768Mi}

# kube-prometheus-stack takes these two only with `labels: {release: <its release>}`.
serviceMonitor:
  enabled: false
  labels: {}
  interval: 30s
prometheusRule:
  enabled: false
  labels: {}

# ConfigMaps for Grafana's sidecars.
grafana:
  dashboards:
    enabled: false
    namespace: "" # default: this release's. kube-prometheus-stack looks for these everywhere.
    labels: {grafana_dashboard: "1"}
    annotations: {}
  # The alerts as Grafana's own rules. Its sidecar needs `grafana.sidecar.alerts.enabled`.
  alerts:
    enabled: false
    # Grafana's namespace, which is the only one that this sidecar searches. If you have set its
    # `searchNamespace`, name any that it searches. It is required.
    namespace: ""
    labels: {grafana_alert: "1"}
    annotations: {}

# For the pages. The links in alerts lead here, unless `config.links.evalmon` is set.
ingress:
  enabled: false
  host: ""
  className: ""
  tlsSecret: ""
  annotations: {}

networkPolicy:
  enabled: false
  # Who may reach the pages and /metrics. Add your ingress controller.
  webFrom:
    - namespaceSelector: {}
      podSelector: {matchLabels: {app.kubernetes.io/name: prometheus}}
  # Who may send traces: by default, this namespace.
  otlpFrom:
    - podSelector: {}
  # With any rule here, only these are allowed: remember DNS, providers and the database.
  egress: []

# It has no rights in Kubernetes. Annotate it to give the pods a cloud identity.
serviceAccount:
  annotations: {}

# On OpenShift, set the three ids to null.
podSecurityContext:
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532

env: [] # as in a container; a key or token must come by `valueFrom`
volumes: []
volumeMounts: []
podLabels: {}
podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""
fullnameOverride: ""
