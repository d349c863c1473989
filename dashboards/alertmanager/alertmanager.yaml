# Written by `python -m dashboards`. Change the generator, not this file.
route:
  receiver: tickets
  routes:
  - matchers:
    - alertname=~"(Llm|Evalmon).+"
    - severity="none"
    receiver: nobody
  - matchers:
    - alertname=~"(Llm|Evalmon).+"
    - severity="page"
    receiver: pager
    group_by:
    - cluster
    - namespace
    - job
    - target
    - service
    - environment
    - alertname
    - suite
    group_wait: 5s
    group_interval: 30s
    repeat_interval: 4h
    routes:
    - matchers:
      - alertname=~"LlmUnavailable|LlmAvailabilityBudgetBurn"
      group_by:
      - cluster
      - namespace
      - job
      - target
      - service
      - environment
    - matchers:
      - alertname=~"LlmSlow|LlmLatencyBudgetBurn"
      group_by:
      - cluster
      - namespace
      - job
      - target
      - service
      - environment
    - matchers:
      - alertname=~"LlmQualityFell|LlmQualityBudgetBurn"
      group_by:
      - cluster
      - namespace
      - job
      - target
      - service
      - environment
  - matchers:
    - alertname=~"(Llm|Evalmon).+"
    receiver: tickets
    group_by:
    - cluster
    - namespace
    - job
    - alertname
    - owner
    group_wait: 1m
    group_interval: 30m
    repeat_interval: 1d
inhibit_rules:
- source_matchers:
  - alertname="LlmUnavailable"
  target_matchers:
  - alertname=~"Llm.+BudgetBurn"
  - signal="availability"
  equal:
  - cluster
  - namespace
  - job
  - target
  - service
  - environment
- source_matchers:
  - alertname=~"LlmRecentOutage|LlmRecentServiceOutage"
  - upstream=""
  target_matchers:
  - alertname=~"LlmModelFailing|LlmTasksFailing"
  equal:
  - cluster
  - namespace
  - job
  - target
  - service
  - environment
- source_matchers:
  - alertname="LlmRecentOutage"
  - upstream!=""
  target_matchers:
  - alertname="LlmModelFailing"
  equal:
  - cluster
  - namespace
  - job
  - target
  - service
- source_matchers:
  - alertname=~"LlmRecentOutage|LlmRecentServiceOutage"
  - upstream=""
  target_matchers:
  - alertname=~"LlmSlow|LlmLatencyBudgetBurn"
  equal:
  - cluster
  - namespace
  - job
  - target
  - service
  - environment
- source_matchers:
  - alertname="LlmRecentOutage"
  - upstream!=""
  target_matchers:
  - alertname=~"LlmUnavailable|LlmAvailabilityBudgetBurn|LlmSlow|LlmLatencyBudgetBurn"
  equal:
  - cluster
  - namespace
  - job
  - target
  - service
  - owner
- source_matchers:
  - alertname="LlmRecentOutage"
  - upstream!=""
  target_matchers:
  - alertname=~"LlmUnavailable|LlmAvailabilityBudgetBurn|LlmSlow|LlmLatencyBudgetBurn"
  - owner=""
  equal:
  - cluster
  - namespace
  - job
  - target
  - service
- source_matchers:
  - alertname=~"LlmSlow|LlmQualityFell"
  target_matchers:
  - alertname=~"Llm.+BudgetBurn"
  equal:
  - cluster
  - namespace
  - job
  - signal
  - severity
  - target
  - service
  - environment
  - suite
  - task_class
- source_matchers:
  - alertname=~"Llm.+BudgetBurn"
  - severity="page"
  target_matchers:
  - alertname=~"Llm.+BudgetBurn"
  - severity="ticket"
  equal:
  - cluster
  - namespace
  - job
  - alertname
  - target
  - service
  - environment
  - suite
  - task_class
- source_matchers:
  - alertname="EvalmonStoreDown"
  target_matchers:
  - alertname="EvalmonOtlpRefused"
  - reason="store_down"
  equal:
  - cluster
  - namespace
  - job
- source_matchers:
  - alertname="EvalmonJudgeDown"
  target_matchers:
  - alertname="EvalmonBlind"
  - signal=~"grounding|refusal|rubric_.+"
  equal:
  - cluster
  - namespace
  - job
- source_matchers:
  - alertname="EvalmonBudgetExhausted"
  - budget="judge"
  target_matchers:
  - alertname="EvalmonBlind"
  - signal=~"grounding|refusal|rubric_.+"
  equal:
  - cluster
  - namespace
  - job
- source_matchers:
  - alertname="EvalmonBudgetExhausted"
  - budget="probes"
  target_matchers:
  - alertname="EvalmonBlind"
  - signal="rounds"
  equal:
  - cluster
  - namespace
  - job
receivers:
- name: slack  # no route leads here: it holds the message for `pager` and `tickets` below
  slack_configs: &slack
  - api_url_file: /etc/alertmanager/slack-url  # holds the URL of an incoming webhook
    send_resolved: true
    title: >-
      {{ if eq .Status "resolved" }}Resolved{{ else }}{{ .CommonLabels.severity | title }}{{ end }}:
      {{ or .CommonAnnotations.summary (index .Alerts 0).Annotations.summary }}
    title_link: '{{ (index (or .Alerts.Firing .Alerts) 0).Annotations.evidence_url }}'
    color: >-
      {{ if eq .Status "resolved" }}good
      {{- else if eq .CommonLabels.severity "page" }}danger{{ else }}warning{{ end }}
    fallback: >-
      {{ if eq .Status "resolved" }}Resolved: {{ end }}
      {{- (index (or .Alerts.Firing .Alerts) 0).Annotations.description
      | reReplaceAll "&" "&amp;" | reReplaceAll "<" "&lt;" | reReplaceAll ">" "&gt;" }}
    text: |-
      {{ $alerts := or .Alerts.Firing .Alerts -}}
      {{ range $n, $alert := $alerts }}{{ if lt $n 5 }}{{ with .Annotations -}}
      {{ if $n }}{{ "\n\n" }}{{ end }}{{ if eq $.Status "resolved" }}No longer: {{ end -}}
      {{ .description | reReplaceAll "&" "&amp;" | reReplaceAll "<" "&lt;"
      | reReplaceAll ">" "&gt;" }}
      {{ if and (eq $.Status "firing") .count (not (match "unknown|NaN" .value)) -}}
      Now {{ .value }}
      {{- if not (match "unknown|NaN" .baseline) }}, usually {{ .baseline }}{{ end }}
      {{- if not (match "unknown|NaN" .threshold) }}, threshold {{ .threshold }}{{ end }}
      {{- if not (match "unknown|NaN" .count) }}, from {{ .count }} samples{{ end }}.
      {{ end -}}
      {{ if .evidence_url -}}
      <{{ .evidence_url }}|Evidence> · <{{ .runbook_url }}|Runbook>
      {{- " · " }}<{{ .dashboard_url }}|Dashboard> · {{ end -}}
      {{ $alert.Labels.alertname }}
      {{- with $alert.Labels.owner }} · owner {{ . | reReplaceAll "<" "&lt;" }}{{ end }}
      {{- end }}{{ end }}{{ end }}
      {{- if gt (len $alerts) 5 }}

      These are the first 5 of {{ len $alerts }}.{{ end }}
- name: pager
  # slack_configs: *slack
  # pagerduty_configs: [{routing_key_file: /etc/alertmanager/pagerduty-key}]
- name: tickets
  # slack_configs: *slack
- name: nobody  # keep this one empty
