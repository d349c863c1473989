{{- /* Renders nothing. These are the mistakes that values.schema.json could not put into words. */}}
{{- $values := .Values }}
{{- if and (gt (include "evalmon.replicas" . | int) 1) (not $values.postgresql.existingSecret) }}
{{- fail "SQLite serves one pod. For more replicas, set postgresql.existingSecret to a Secret that holds a PostgreSQL URL." }}
{{- end }}

{{- range $key, $instead := dict "listen" "bindAddress" "store" "postgresql.existingSecret" "suites" "starterSuites, files or suiteConfigMaps" }}
{{- if hasKey $values.config $key }}
{{- fail (printf "The chart sets config.%s. Use %s." $key $instead) }}
{{- end }}
{{- end }}
{{- if pick ($values.config.otlp | default dict) "http" "grpc" "tls" }}
{{- fail "The chart sets the ports of config.otlp. For TLS, use otlp.tlsSecret." }}
{{- end }}
{{- if hasKey $values.files "evalmon.yaml" }}
{{- fail "The chart writes evalmon.yaml from config. To bring your own, use existingConfigMap." }}
{{- end }}
{{- if and $values.existingConfigMap (or $values.config $values.files) }}
{{- fail "existingConfigMap replaces config and files, which would be ignored. Remove one or the other." }}
{{- end }}

{{- range $values.env }}
{{- if and .value (regexMatch "(KEY|TOKEN|SECRET|PASSWORD|STORE_URL|HEADERS)$" .name) }}
{{- fail (printf "env gives %s in plain text. Put it in the Secret %s." .name $values.existingSecret) }}
{{- end }}
{{- end }}

{{- if and $values.grafana.alerts.enabled (not $values.grafana.alerts.namespace) }}
{{- fail "grafana.alerts.enabled needs grafana.alerts.namespace: Grafana's own, since its sidecar for alerts searches no other." }}
{{- end }}

{{- if and $values.ingress.enabled (not $values.ingress.host) }}
{{- fail "ingress.enabled needs ingress.host." }}
{{- end }}
