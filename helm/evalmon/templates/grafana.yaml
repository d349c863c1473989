{{- /* A ConfigMap for each part, since `kubectl apply` and Argo CD take at most 256 KiB. */}}
{{- /* The sidecars put every chart's files in one folder, so the file names start with evalmon. */}}
{{- $sidecar := .Values.grafana.dashboards }}
{{- if $sidecar.enabled }}
{{- range $path, $_ := .Files.Glob "files/grafana/*.json" }}
{{- $name := base $path | trimSuffix ".json" }}
---
apiVersion: v1
kind: ConfigMap
{{ include "evalmon.metadata" (dict "root" $ "suffix" (print "dashboard-" $name) "namespace" $sidecar.namespace "labels" $sidecar.labels "annotations" $sidecar.annotations) }}
data:
  evalmon-{{ $name }}.json: |
    {{- $.Files.Get $path | nindent 4 }}
{{- end }}
{{- end }}

{{- $sidecar = .Values.grafana.alerts }}
{{- if $sidecar.enabled }}
{{- $file := .Files.Get "files/grafana/alerts.yaml" | fromYaml }}
{{- range $index, $group := $file.groups }}
---
apiVersion: v1
kind: ConfigMap
{{ include "evalmon.metadata" (dict "root" $ "suffix" (print "alerts-" $index) "namespace" $sidecar.namespace "labels" $sidecar.labels "annotations" $sidecar.annotations) }}
data:
  evalmon-{{ $index }}.yaml: |
    {{- dict "apiVersion" $file.apiVersion "groups" (list $group) | toYaml | nindent 4 }}
{{- end }}
{{- end }}
