{{/* Short enough to be a Service's name with `-metrics` added. */}}
{{- define "evalmon.name" -}}
{{- $release := ternary .Release.Name (print .Release.Name "-evalmon") (contains "evalmon" .Release.Name) -}}
{{- .Values.fullnameOverride | default $release | replace "." "-" | trunc 52 | trimSuffix "-" -}}
{{- end -}}

{{- define "evalmon.selector" -}}
app.kubernetes.io/name: evalmon
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/component: daemon
{{- end -}}

{{/* Takes the root, and optionally a suffix, namespace, labels and annotations. */}}
{{- define "evalmon.metadata" -}}
{{- $root := .root -}}
{{- $own := dict "app.kubernetes.io/version" $root.Chart.AppVersion "app.kubernetes.io/managed-by" $root.Release.Service -}}
metadata:
  name: {{ include "evalmon.name" $root }}{{ with .suffix }}-{{ . }}{{ end }}
  namespace: {{ .namespace | default $root.Release.Namespace | quote }}
  labels:
    {{- merge (dict) (.labels | default dict) $own (include "evalmon.selector" $root | fromYaml) | toYaml | nindent 4 }}
  {{- with .annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end -}}

{{- define "evalmon.replicas" -}}
{{- if kindIs "invalid" .Values.replicas -}}
{{- if .Values.postgresql.existingSecret }}3{{ else }}1{{ end -}}
{{- else -}}
{{- .Values.replicas -}}
{{- end -}}
{{- end -}}

{{/* Without an Ingress, links work through `kubectl port-forward`. */}}
{{- define "evalmon.url" -}}
{{- $ingress := .Values.ingress -}}
{{- $outside := printf "%s://%s" (empty $ingress.tlsSecret | ternary "http" "https") $ingress.host -}}
{{- dig "links" "evalmon" (ternary $outside "http://localhost:9464" $ingress.enabled) .Values.config -}}
{{- end -}}

{{/* What the daemon's pod and the test's have in common. */}}
{{- define "evalmon.pod" -}}
automountServiceAccountToken: false
enableServiceLinks: false
securityContext:
  {{- range $key, $value := .Values.podSecurityContext }}
  {{ $key }}: {{ toJson $value }}
  {{- end }}
  runAsNonRoot: true
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}
{{- with .Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
{{- range $key := list "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
{{- with get $.Values $key }}
{{ $key }}: {{ toJson . }}
{{- end }}
{{- end }}
{{- end -}}

{{- define "evalmon.container" -}}
image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
terminationMessagePolicy: FallbackToLogsOnError
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end -}}
