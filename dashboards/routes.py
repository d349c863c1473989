"""An Alertmanager config under which one outage is one page, and no page hides another fault."""

from typing import Any

from dashboards.holds import RECENT_OUTAGE, RECENT_SERVICE_OUTAGE
from dashboards.promql import INSTALLATION
from monitor.signals.spec import AlertName

_BURNS = 'alertname=~"Llm.+BudgetBurn"'
_LINKED = ("target", "service")
_SUBJECT = (*_LINKED, "environment")
# A signal and a burn can tell of the same fault.
_FAILING = "LlmUnavailable|LlmAvailabilityBudgetBurn"
_FAILING_PARTS = 'alertname=~"LlmModelFailing|LlmTasksFailing"'
_SLOW = "LlmSlow|LlmLatencyBudgetBurn"
_WORSE = "LlmQualityFell|LlmQualityBudgetBurn"

# As text, for its comments. Slack reads <...> as a link or a mention, so labels are escaped.
RECEIVERS = """\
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
      {{ if $n }}{{ "\\n\\n" }}{{ end }}{{ if eq $.Status "resolved" }}No longer: {{ end -}}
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
"""


def config() -> dict[str, Any]:
    ours = 'alertname=~"(Llm|Evalmon).+"'
    routes = [
        {"matchers": [ours, 'severity="none"'], "receiver": "nobody"},
        {
            # A paging service rings once for a group, so a group is one symptom of one subject.
            "matchers": [ours, 'severity="page"'],
            "receiver": "pager",
            "group_by": [*INSTALLATION, *_SUBJECT, "alertname", "suite"],
            "group_wait": "5s",
            "group_interval": "30s",  # a page that was held back waits this long once it is free
            "repeat_interval": "4h",
            "routes": [
                {"matchers": [f'alertname=~"{names}"'], "group_by": [*INSTALLATION, *_SUBJECT]}
                for names in (_FAILING, _SLOW, _WORSE)
            ],
        },
        {
            "matchers": [ours],
            "receiver": "tickets",
            "group_by": [*INSTALLATION, "alertname", "owner"],
            "group_wait": "1m",
            "group_interval": "30m",
            "repeat_interval": "1d",
        },
    ]
    return {"route": {"receiver": "tickets", "routes": routes}, "inhibit_rules": _inhibitions()}


def _inhibitions() -> list[dict[str, list[str]]]:
    recent, blind = f'alertname="{RECENT_OUTAGE}"', f'alertname="{AlertName.BLIND.value}"'
    linked, echoes = [recent, 'upstream!=""'], f'alertname=~"{_FAILING}|{_SLOW}"'
    own = [f'alertname=~"{RECENT_OUTAGE}|{RECENT_SERVICE_OUTAGE}"', 'upstream=""']
    judged = 'signal=~"grounding|refusal|rubric_.+"'
    same = (*_SUBJECT, "suite", "task_class")
    # Two absent labels are equal. Each source has a target or a service, so it matches only that.
    return [
        _inhibit(['alertname="LlmUnavailable"'], [_BURNS, 'signal="availability"'], *_SUBJECT),
        _inhibit(own, [_FAILING_PARTS], *_SUBJECT),
        _inhibit(linked, ['alertname="LlmModelFailing"'], *_LINKED),
        # What is down is also slow. Failed calls are not scored, so a fall in quality is news.
        _inhibit(own, [f'alertname=~"{_SLOW}"'], *_SUBJECT),
        # What has another owner is never held back: nobody who can act on it has been paged.
        _inhibit(linked, [echoes], *_LINKED, "owner"),
        _inhibit(linked, [echoes, 'owner=""'], *_LINKED),
        _inhibit(['alertname=~"LlmSlow|LlmQualityFell"'], [_BURNS], "signal", "severity", *same),
        _inhibit([_BURNS, 'severity="page"'], [_BURNS, 'severity="ticket"'], "alertname", *same),
        # The monitor's own causes, over their effects.
        _inhibit(
            ['alertname="EvalmonStoreDown"'],
            ['alertname="EvalmonOtlpRefused"', 'reason="store_down"'],
        ),
        _inhibit(['alertname="EvalmonJudgeDown"'], [blind, judged]),
        _inhibit(['alertname="EvalmonBudgetExhausted"', 'budget="judge"'], [blind, judged]),
        _inhibit(
            ['alertname="EvalmonBudgetExhausted"', 'budget="probes"'], [blind, 'signal="rounds"']
        ),
    ]


def _inhibit(source: list[str], target: list[str], *equal: str) -> dict[str, list[str]]:
    return {"source_matchers": source, "target_matchers": target, "equal": [*INSTALLATION, *equal]}
