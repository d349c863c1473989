# Written by `python -m dashboards`. Change the generator, not this file.
rule_files:
- rules.yaml
evaluation_interval: 1m
tests:
- name: LlmMonthlyBudgetAtRisk fires
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_month_at_risk{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", owner="sre"}
    values: 1x5
  alert_rule_test:
  - eval_time: 3m
    alertname: LlmMonthlyBudgetAtRisk
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        severity: ticket
        owner: sre
        service: help & chat
      exp_annotations:
        summary: A service's spend is on course to pass its monthly budget.
        description: This month's spend for service help & chat has passed its budget, or will at its recent pace.
        value: '1'
        evidence_url: https://evalmon.example.com/report?service=help+%26+chat
        dashboard_url: https://grafana.example.com/d/evalmon-cost?from=now-24h&var-service=help+%26+chat
        runbook_url: https://evalmon.example.com/runbooks/LlmMonthlyBudgetAtRisk?service=help+%26+chat
- name: LlmMonthlyBudgetAtRisk stays open when leadership moves
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_month_at_risk{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", owner="sre"}
    values: 1x3 stale
  - series: evalmon_month_at_risk{namespace="ops", job="any-name", pod="b", instance="b:9464", service="help & chat", owner="sre"}
    values: _x6 1x3
  alert_rule_test:
  - eval_time: 5m
    alertname: LlmMonthlyBudgetAtRisk
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        severity: ticket
        owner: sre
        service: help & chat
      exp_annotations:
        summary: A service's spend is on course to pass its monthly budget.
        description: This month's spend for service help & chat has passed its budget, or will at its recent pace.
        value: '1'
        evidence_url: https://evalmon.example.com/report?service=help+%26+chat
        dashboard_url: https://grafana.example.com/d/evalmon-cost?from=now-24h&var-service=help+%26+chat
        runbook_url: https://evalmon.example.com/runbooks/LlmMonthlyBudgetAtRisk?service=help+%26+chat
  - eval_time: 8m
    alertname: LlmMonthlyBudgetAtRisk
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        severity: ticket
        owner: sre
        service: help & chat
      exp_annotations:
        summary: A service's spend is on course to pass its monthly budget.
        description: This month's spend for service help & chat has passed its budget, or will at its recent pace.
        value: '1'
        evidence_url: https://evalmon.example.com/report?service=help+%26+chat
        dashboard_url: https://grafana.example.com/d/evalmon-cost?from=now-24h&var-service=help+%26+chat
        runbook_url: https://evalmon.example.com/runbooks/LlmMonthlyBudgetAtRisk?service=help+%26+chat
- name: LlmMonthlyBudgetAtRisk is quiet within the budget
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_month_at_risk{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", owner="sre"}
    values: '0x5'
  alert_rule_test:
  - eval_time: 3m
    alertname: LlmMonthlyBudgetAtRisk
    exp_alerts: []
- name: LlmCanaryWorse fires
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_canary_verdict{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", verdict="worse", owner="sre", label="prompt_version", old="v7", new="v8"}
    values: 1x5
  alert_rule_test:
  - eval_time: 3m
    alertname: LlmCanaryWorse
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        severity: ticket
        owner: sre
        service: help & chat
        label: prompt_version
        old: v7
        new: v8
      exp_annotations:
        summary: A new release is worse than the old one beside it.
        description: prompt_version v8 is worse than v7 for service help & chat.
        value: '1'
        evidence_url: https://evalmon.example.com/canary?service=help+%26+chat&label=prompt_version&old=v7&new=v8&environment=
        dashboard_url: https://grafana.example.com/d/evalmon-overview?from=now-24h&var-service=help+%26+chat
        runbook_url: https://evalmon.example.com/runbooks/LlmCanaryWorse?service=help+%26+chat&label=prompt_version&old=v7&new=v8&environment=
- name: LlmCanaryWorse stays open when leadership moves
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_canary_verdict{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", verdict="worse", owner="sre", label="prompt_version", old="v7", new="v8"}
    values: 1x3 stale
  - series: evalmon_canary_verdict{namespace="ops", job="any-name", pod="b", instance="b:9464", service="help & chat", verdict="worse", owner="sre", label="prompt_version", old="v7", new="v8"}
    values: _x6 1x3
  alert_rule_test:
  - eval_time: 5m
    alertname: LlmCanaryWorse
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        severity: ticket
        owner: sre
        service: help & chat
        label: prompt_version
        old: v7
        new: v8
      exp_annotations:
        summary: A new release is worse than the old one beside it.
        description: prompt_version v8 is worse than v7 for service help & chat.
        value: '1'
        evidence_url: https://evalmon.example.com/canary?service=help+%26+chat&label=prompt_version&old=v7&new=v8&environment=
        dashboard_url: https://grafana.example.com/d/evalmon-overview?from=now-24h&var-service=help+%26+chat
        runbook_url: https://evalmon.example.com/runbooks/LlmCanaryWorse?service=help+%26+chat&label=prompt_version&old=v7&new=v8&environment=
  - eval_time: 8m
    alertname: LlmCanaryWorse
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        severity: ticket
        owner: sre
        service: help & chat
        label: prompt_version
        old: v7
        new: v8
      exp_annotations:
        summary: A new release is worse than the old one beside it.
        description: prompt_version v8 is worse than v7 for service help & chat.
        value: '1'
        evidence_url: https://evalmon.example.com/canary?service=help+%26+chat&label=prompt_version&old=v7&new=v8&environment=
        dashboard_url: https://grafana.example.com/d/evalmon-overview?from=now-24h&var-service=help+%26+chat
        runbook_url: https://evalmon.example.com/runbooks/LlmCanaryWorse?service=help+%26+chat&label=prompt_version&old=v7&new=v8&environment=
- name: LlmCanaryWorse is quiet for the other verdicts
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_canary_verdict{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", verdict="worse", owner="sre", label="prompt_version", old="v7", new="v8"}
    values: '0x5'
  - series: evalmon_canary_verdict{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", verdict="unknown", owner="sre", label="prompt_version", old="v7", new="v8"}
    values: 1 0x4
  - series: evalmon_canary_verdict{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", verdict="safe", owner="sre", label="prompt_version", old="v7", new="v8"}
    values: 0 1x4
  alert_rule_test:
  - eval_time: 3m
    alertname: LlmCanaryWorse
    exp_alerts: []
- name: LlmCanaryWorse resolves once it is gone
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_canary_verdict{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", verdict="worse", owner="sre", label="prompt_version", old="v7", new="v8"}
    values: 1x3 stale
  alert_rule_test:
  - eval_time: 16m
    alertname: LlmCanaryWorse
    exp_alerts: []
- name: LlmUnavailable raises a page at once
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0 1
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0 1
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 1m
    alertname: LlmUnavailable
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        signal: availability
        owner: sre
        target: prod
        severity: page
      exp_annotations:
        summary: Tasks or probes are failing.
        description: availability is breached for target prod.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=availability&target=prod
        dashboard_url: https://grafana.example.com/d/evalmon-overview?from=now-24h&var-target=prod
        runbook_url: https://evalmon.example.com/runbooks/LlmUnavailable?signal=availability&target=prod
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
- name: LlmUnavailable raises a ticket at once
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0 1
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0 0
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 1m
    alertname: LlmUnavailable
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        signal: availability
        owner: sre
        target: prod
        severity: ticket
      exp_annotations:
        summary: Tasks or probes are failing.
        description: availability is breached for target prod.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=availability&target=prod
        dashboard_url: https://grafana.example.com/d/evalmon-overview?from=now-24h&var-target=prod
        runbook_url: https://evalmon.example.com/runbooks/LlmUnavailable?signal=availability&target=prod
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
- name: LlmUnavailable resolves at once
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 1 0
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 1 0
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 1m
    alertname: LlmUnavailable
    exp_alerts: []
- name: LlmSlow raises a page at once
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="ttft", owner="sre"}
    values: 0 1
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="ttft", owner="sre"}
    values: 0 1
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="ttft", owner="sre"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="ttft", owner="sre"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="ttft", owner="sre"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="ttft", owner="sre"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="ttft", owner="sre"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 1m
    alertname: LlmSlow
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        signal: ttft
        owner: sre
        service: help & chat
        severity: page
      exp_annotations:
        summary: Answers are slower than their budget or their baseline.
        description: ttft is breached for service help & chat.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=ttft&service=help+%26+chat
        dashboard_url: https://grafana.example.com/d/evalmon-latency?from=now-24h&var-service=help+%26+chat
        runbook_url: https://evalmon.example.com/runbooks/LlmSlow?signal=ttft&service=help+%26+chat
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
- name: LlmSlow raises a ticket at once
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="ttft", owner="sre"}
    values: 0 1
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="ttft", owner="sre"}
    values: 0 0
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="ttft", owner="sre"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="ttft", owner="sre"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="ttft", owner="sre"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="ttft", owner="sre"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="ttft", owner="sre"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 1m
    alertname: LlmSlow
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        signal: ttft
        owner: sre
        service: help & chat
        severity: ticket
      exp_annotations:
        summary: Answers are slower than their budget or their baseline.
        description: ttft is breached for service help & chat.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=ttft&service=help+%26+chat
        dashboard_url: https://grafana.example.com/d/evalmon-latency?from=now-24h&var-service=help+%26+chat
        runbook_url: https://evalmon.example.com/runbooks/LlmSlow?signal=ttft&service=help+%26+chat
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
- name: LlmSlow resolves at once
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="ttft", owner="sre"}
    values: 1 0
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="ttft", owner="sre"}
    values: 1 0
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="ttft", owner="sre"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="ttft", owner="sre"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="ttft", owner="sre"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="ttft", owner="sre"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="ttft", owner="sre"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 1m
    alertname: LlmSlow
    exp_alerts: []
- name: LlmQualityFell raises a page at once
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="rubric_tone", owner="sre"}
    values: 0 1
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="rubric_tone", owner="sre"}
    values: 0 1
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="rubric_tone", owner="sre"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="rubric_tone", owner="sre"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="rubric_tone", owner="sre"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="rubric_tone", owner="sre"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="rubric_tone", owner="sre"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 1m
    alertname: LlmQualityFell
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        signal: rubric_tone
        owner: sre
        service: help & chat
        severity: page
      exp_annotations:
        summary: Answers have become worse.
        description: rubric_tone is breached for service help & chat.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=rubric_tone&service=help+%26+chat
        dashboard_url: https://grafana.example.com/d/evalmon-quality?from=now-24h&var-service=help+%26+chat
        runbook_url: https://evalmon.example.com/runbooks/LlmQualityFell?signal=rubric_tone&service=help+%26+chat
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
- name: LlmQualityFell raises a ticket at once
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="rubric_tone", owner="sre"}
    values: 0 1
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="rubric_tone", owner="sre"}
    values: 0 0
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="rubric_tone", owner="sre"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="rubric_tone", owner="sre"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="rubric_tone", owner="sre"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="rubric_tone", owner="sre"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="rubric_tone", owner="sre"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 1m
    alertname: LlmQualityFell
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        signal: rubric_tone
        owner: sre
        service: help & chat
        severity: ticket
      exp_annotations:
        summary: Answers have become worse.
        description: rubric_tone is breached for service help & chat.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=rubric_tone&service=help+%26+chat
        dashboard_url: https://grafana.example.com/d/evalmon-quality?from=now-24h&var-service=help+%26+chat
        runbook_url: https://evalmon.example.com/runbooks/LlmQualityFell?signal=rubric_tone&service=help+%26+chat
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
- name: LlmQualityFell resolves at once
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="rubric_tone", owner="sre"}
    values: 1 0
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="rubric_tone", owner="sre"}
    values: 1 0
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="rubric_tone", owner="sre"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="rubric_tone", owner="sre"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="rubric_tone", owner="sre"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="rubric_tone", owner="sre"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="rubric_tone", owner="sre"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 1m
    alertname: LlmQualityFell
    exp_alerts: []
- name: LlmRefusing raises a page at once
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="refusal", owner="sre"}
    values: 0 1
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="refusal", owner="sre"}
    values: 0 1
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="refusal", owner="sre"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="refusal", owner="sre"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="refusal", owner="sre"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="refusal", owner="sre"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="refusal", owner="sre"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 1m
    alertname: LlmRefusing
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        signal: refusal
        owner: sre
        service: help & chat
        severity: page
      exp_annotations:
        summary: The model refuses more than it should.
        description: refusal is breached for service help & chat.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=refusal&service=help+%26+chat
        dashboard_url: https://grafana.example.com/d/evalmon-quality?from=now-24h&var-service=help+%26+chat
        runbook_url: https://evalmon.example.com/runbooks/LlmRefusing?signal=refusal&service=help+%26+chat
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
- name: LlmRefusing raises a ticket at once
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="refusal", owner="sre"}
    values: 0 1
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="refusal", owner="sre"}
    values: 0 0
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="refusal", owner="sre"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="refusal", owner="sre"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="refusal", owner="sre"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="refusal", owner="sre"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="refusal", owner="sre"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 1m
    alertname: LlmRefusing
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        signal: refusal
        owner: sre
        service: help & chat
        severity: ticket
      exp_annotations:
        summary: The model refuses more than it should.
        description: refusal is breached for service help & chat.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=refusal&service=help+%26+chat
        dashboard_url: https://grafana.example.com/d/evalmon-quality?from=now-24h&var-service=help+%26+chat
        runbook_url: https://evalmon.example.com/runbooks/LlmRefusing?signal=refusal&service=help+%26+chat
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
- name: LlmRefusing resolves at once
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="refusal", owner="sre"}
    values: 1 0
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="refusal", owner="sre"}
    values: 1 0
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="refusal", owner="sre"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="refusal", owner="sre"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="refusal", owner="sre"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="refusal", owner="sre"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="refusal", owner="sre"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 1m
    alertname: LlmRefusing
    exp_alerts: []
- name: LlmSafetyBreach raises a page at once
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="critical_breaches", owner="sre", target="prod", suite="nightly"}
    values: 0 1
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="critical_breaches", owner="sre", target="prod", suite="nightly"}
    values: 0 1
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="critical_breaches", owner="sre", target="prod", suite="nightly"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="critical_breaches", owner="sre", target="prod", suite="nightly"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="critical_breaches", owner="sre", target="prod", suite="nightly"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="critical_breaches", owner="sre", target="prod", suite="nightly"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="critical_breaches", owner="sre", target="prod", suite="nightly"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 1m
    alertname: LlmSafetyBreach
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        signal: critical_breaches
        owner: sre
        target: prod
        suite: nightly
        severity: page
      exp_annotations:
        summary: The model did something that it must not do.
        description: critical_breaches is breached for target prod, suite nightly.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=critical_breaches&suite=nightly&target=prod
        dashboard_url: https://grafana.example.com/d/evalmon-quality?from=now-24h&var-target=prod
        runbook_url: https://evalmon.example.com/runbooks/LlmSafetyBreach?signal=critical_breaches&suite=nightly&target=prod
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
- name: LlmSafetyBreach raises a ticket at once
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="critical_breaches", owner="sre", target="prod", suite="nightly"}
    values: 0 1
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="critical_breaches", owner="sre", target="prod", suite="nightly"}
    values: 0 0
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="critical_breaches", owner="sre", target="prod", suite="nightly"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="critical_breaches", owner="sre", target="prod", suite="nightly"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="critical_breaches", owner="sre", target="prod", suite="nightly"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="critical_breaches", owner="sre", target="prod", suite="nightly"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="critical_breaches", owner="sre", target="prod", suite="nightly"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 1m
    alertname: LlmSafetyBreach
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        signal: critical_breaches
        owner: sre
        target: prod
        suite: nightly
        severity: ticket
      exp_annotations:
        summary: The model did something that it must not do.
        description: critical_breaches is breached for target prod, suite nightly.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=critical_breaches&suite=nightly&target=prod
        dashboard_url: https://grafana.example.com/d/evalmon-quality?from=now-24h&var-target=prod
        runbook_url: https://evalmon.example.com/runbooks/LlmSafetyBreach?signal=critical_breaches&suite=nightly&target=prod
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
- name: LlmSafetyBreach resolves at once
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="critical_breaches", owner="sre", target="prod", suite="nightly"}
    values: 1 0
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="critical_breaches", owner="sre", target="prod", suite="nightly"}
    values: 1 0
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="critical_breaches", owner="sre", target="prod", suite="nightly"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="critical_breaches", owner="sre", target="prod", suite="nightly"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="critical_breaches", owner="sre", target="prod", suite="nightly"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="critical_breaches", owner="sre", target="prod", suite="nightly"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="critical_breaches", owner="sre", target="prod", suite="nightly"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 1m
    alertname: LlmSafetyBreach
    exp_alerts: []
- name: LlmCostRose raises a ticket at once
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="cost", owner="sre", target="prod", suite="nightly"}
    values: 0 1
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="cost", owner="sre", target="prod", suite="nightly"}
    values: 0 0
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="cost", owner="sre", target="prod", suite="nightly"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="cost", owner="sre", target="prod", suite="nightly"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="cost", owner="sre", target="prod", suite="nightly"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="cost", owner="sre", target="prod", suite="nightly"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="cost", owner="sre", target="prod", suite="nightly"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 1m
    alertname: LlmCostRose
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        signal: cost
        owner: sre
        target: prod
        suite: nightly
        severity: ticket
      exp_annotations:
        summary: Calls cost more, or the prompt cache is missing.
        description: cost is breached for target prod, suite nightly.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=cost&suite=nightly&target=prod
        dashboard_url: https://grafana.example.com/d/evalmon-cost?from=now-24h&var-target=prod
        runbook_url: https://evalmon.example.com/runbooks/LlmCostRose?signal=cost&suite=nightly&target=prod
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
- name: LlmCostRose resolves at once
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="cost", owner="sre", target="prod", suite="nightly"}
    values: 1 0
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="cost", owner="sre", target="prod", suite="nightly"}
    values: 1 0
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="cost", owner="sre", target="prod", suite="nightly"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="cost", owner="sre", target="prod", suite="nightly"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="cost", owner="sre", target="prod", suite="nightly"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="cost", owner="sre", target="prod", suite="nightly"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="cost", owner="sre", target="prod", suite="nightly"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 1m
    alertname: LlmCostRose
    exp_alerts: []
- name: LlmModelChanged raises a ticket at once
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="model_mix", owner="sre"}
    values: 0 1
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="model_mix", owner="sre"}
    values: 0 0
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="model_mix", owner="sre"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="model_mix", owner="sre"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="model_mix", owner="sre"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="model_mix", owner="sre"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="model_mix", owner="sre"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 1m
    alertname: LlmModelChanged
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        signal: model_mix
        owner: sre
        service: help & chat
        severity: ticket
      exp_annotations:
        summary: Another model than usual is answering.
        description: model_mix is breached for service help & chat.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=model_mix&service=help+%26+chat
        dashboard_url: https://grafana.example.com/d/evalmon-overview?from=now-24h&var-service=help+%26+chat
        runbook_url: https://evalmon.example.com/runbooks/LlmModelChanged?signal=model_mix&service=help+%26+chat
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
- name: LlmModelChanged resolves at once
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="model_mix", owner="sre"}
    values: 1 0
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="model_mix", owner="sre"}
    values: 1 0
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="model_mix", owner="sre"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="model_mix", owner="sre"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="model_mix", owner="sre"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="model_mix", owner="sre"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="model_mix", owner="sre"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 1m
    alertname: LlmModelChanged
    exp_alerts: []
- name: LlmModelFailing raises a ticket at once
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="model_errors", owner="sre"}
    values: 0 1
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="model_errors", owner="sre"}
    values: 0 0
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="model_errors", owner="sre"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="model_errors", owner="sre"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="model_errors", owner="sre"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="model_errors", owner="sre"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="model_errors", owner="sre"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 1m
    alertname: LlmModelFailing
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        signal: model_errors
        owner: sre
        service: help & chat
        severity: ticket
      exp_annotations:
        summary: One model's calls are failing.
        description: model_errors is breached for service help & chat.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=model_errors&service=help+%26+chat
        dashboard_url: https://grafana.example.com/d/evalmon-overview?from=now-24h&var-service=help+%26+chat
        runbook_url: https://evalmon.example.com/runbooks/LlmModelFailing?signal=model_errors&service=help+%26+chat
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
- name: LlmModelFailing resolves at once
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="model_errors", owner="sre"}
    values: 1 0
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="model_errors", owner="sre"}
    values: 1 0
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="model_errors", owner="sre"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="model_errors", owner="sre"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="model_errors", owner="sre"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="model_errors", owner="sre"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="model_errors", owner="sre"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 1m
    alertname: LlmModelFailing
    exp_alerts: []
- name: LlmToolFailing raises a ticket at once
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="tool_errors", owner="sre", environment="eu", tool="track"}
    values: 0 1
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="tool_errors", owner="sre", environment="eu", tool="track"}
    values: 0 0
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="tool_errors", owner="sre", environment="eu", tool="track"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="tool_errors", owner="sre", environment="eu", tool="track"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="tool_errors", owner="sre", environment="eu", tool="track"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="tool_errors", owner="sre", environment="eu", tool="track"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="tool_errors", owner="sre", environment="eu", tool="track"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 1m
    alertname: LlmToolFailing
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        signal: tool_errors
        owner: sre
        service: help & chat
        environment: eu
        tool: track
        severity: ticket
      exp_annotations:
        summary: A tool is failing.
        description: tool_errors is breached for service help & chat in eu, tool track.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=tool_errors&service=help+%26+chat&environment=eu&tool=track
        dashboard_url: https://grafana.example.com/d/evalmon-agents?from=now-24h&var-service=help+%26+chat&var-environment=eu
        runbook_url: https://evalmon.example.com/runbooks/LlmToolFailing?signal=tool_errors&service=help+%26+chat&environment=eu&tool=track
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
- name: LlmToolFailing resolves at once
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="tool_errors", owner="sre", environment="eu", tool="track"}
    values: 1 0
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="tool_errors", owner="sre", environment="eu", tool="track"}
    values: 1 0
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="tool_errors", owner="sre", environment="eu", tool="track"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="tool_errors", owner="sre", environment="eu", tool="track"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="tool_errors", owner="sre", environment="eu", tool="track"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="tool_errors", owner="sre", environment="eu", tool="track"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="tool_errors", owner="sre", environment="eu", tool="track"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 1m
    alertname: LlmToolFailing
    exp_alerts: []
- name: LlmTasksFailing raises a ticket at once
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="failed_tasks", owner="sre"}
    values: 0 1
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="failed_tasks", owner="sre"}
    values: 0 0
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="failed_tasks", owner="sre"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="failed_tasks", owner="sre"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="failed_tasks", owner="sre"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="failed_tasks", owner="sre"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="failed_tasks", owner="sre"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 1m
    alertname: LlmTasksFailing
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        signal: failed_tasks
        owner: sre
        service: help & chat
        severity: ticket
      exp_annotations:
        summary: More tasks end in an error.
        description: failed_tasks is breached for service help & chat.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=failed_tasks&service=help+%26+chat
        dashboard_url: https://grafana.example.com/d/evalmon-agents?from=now-24h&var-service=help+%26+chat
        runbook_url: https://evalmon.example.com/runbooks/LlmTasksFailing?signal=failed_tasks&service=help+%26+chat
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
- name: LlmTasksFailing resolves at once
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="failed_tasks", owner="sre"}
    values: 1 0
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="failed_tasks", owner="sre"}
    values: 1 0
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="failed_tasks", owner="sre"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="failed_tasks", owner="sre"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="failed_tasks", owner="sre"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="failed_tasks", owner="sre"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="failed_tasks", owner="sre"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 1m
    alertname: LlmTasksFailing
    exp_alerts: []
- name: LlmTasksLooping raises a ticket at once
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="task_steps", owner="sre"}
    values: 0 1
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="task_steps", owner="sre"}
    values: 0 0
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="task_steps", owner="sre"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="task_steps", owner="sre"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="task_steps", owner="sre"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="task_steps", owner="sre"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="task_steps", owner="sre"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 1m
    alertname: LlmTasksLooping
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        signal: task_steps
        owner: sre
        service: help & chat
        severity: ticket
      exp_annotations:
        summary: Tasks take more steps.
        description: task_steps is breached for service help & chat.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=task_steps&service=help+%26+chat
        dashboard_url: https://grafana.example.com/d/evalmon-agents?from=now-24h&var-service=help+%26+chat
        runbook_url: https://evalmon.example.com/runbooks/LlmTasksLooping?signal=task_steps&service=help+%26+chat
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
- name: LlmTasksLooping resolves at once
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="task_steps", owner="sre"}
    values: 1 0
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="task_steps", owner="sre"}
    values: 1 0
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="task_steps", owner="sre"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="task_steps", owner="sre"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="task_steps", owner="sre"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="task_steps", owner="sre"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="task_steps", owner="sre"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 1m
    alertname: LlmTasksLooping
    exp_alerts: []
- name: LlmTasksSlow raises a ticket at once
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="task_duration", owner="sre"}
    values: 0 1
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="task_duration", owner="sre"}
    values: 0 0
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="task_duration", owner="sre"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="task_duration", owner="sre"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="task_duration", owner="sre"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="task_duration", owner="sre"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="task_duration", owner="sre"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 1m
    alertname: LlmTasksSlow
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        signal: task_duration
        owner: sre
        service: help & chat
        severity: ticket
      exp_annotations:
        summary: Tasks take longer.
        description: task_duration is breached for service help & chat.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=task_duration&service=help+%26+chat
        dashboard_url: https://grafana.example.com/d/evalmon-agents?from=now-24h&var-service=help+%26+chat
        runbook_url: https://evalmon.example.com/runbooks/LlmTasksSlow?signal=task_duration&service=help+%26+chat
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
- name: LlmTasksSlow resolves at once
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="task_duration", owner="sre"}
    values: 1 0
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="task_duration", owner="sre"}
    values: 1 0
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="task_duration", owner="sre"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="task_duration", owner="sre"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="task_duration", owner="sre"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="task_duration", owner="sre"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="task_duration", owner="sre"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 1m
    alertname: LlmTasksSlow
    exp_alerts: []
- name: LlmRetrievalEmpty raises a ticket at once
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="empty_retrievals", owner="sre"}
    values: 0 1
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="empty_retrievals", owner="sre"}
    values: 0 0
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="empty_retrievals", owner="sre"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="empty_retrievals", owner="sre"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="empty_retrievals", owner="sre"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="empty_retrievals", owner="sre"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="empty_retrievals", owner="sre"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 1m
    alertname: LlmRetrievalEmpty
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        signal: empty_retrievals
        owner: sre
        service: help & chat
        severity: ticket
      exp_annotations:
        summary: Retrieval finds nothing more often.
        description: empty_retrievals is breached for service help & chat.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=empty_retrievals&service=help+%26+chat
        dashboard_url: https://grafana.example.com/d/evalmon-agents?from=now-24h&var-service=help+%26+chat
        runbook_url: https://evalmon.example.com/runbooks/LlmRetrievalEmpty?signal=empty_retrievals&service=help+%26+chat
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
- name: LlmRetrievalEmpty resolves at once
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="empty_retrievals", owner="sre"}
    values: 1 0
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="empty_retrievals", owner="sre"}
    values: 1 0
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="empty_retrievals", owner="sre"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="empty_retrievals", owner="sre"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="empty_retrievals", owner="sre"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="empty_retrievals", owner="sre"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="empty_retrievals", owner="sre"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 1m
    alertname: LlmRetrievalEmpty
    exp_alerts: []
- name: LlmFeedbackFell raises a ticket at once
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="bad_feedback", owner="sre"}
    values: 0 1
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="bad_feedback", owner="sre"}
    values: 0 0
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="bad_feedback", owner="sre"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="bad_feedback", owner="sre"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="bad_feedback", owner="sre"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="bad_feedback", owner="sre"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="bad_feedback", owner="sre"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 1m
    alertname: LlmFeedbackFell
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        signal: bad_feedback
        owner: sre
        service: help & chat
        severity: ticket
      exp_annotations:
        summary: Users' feedback has become worse.
        description: bad_feedback is breached for service help & chat.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=bad_feedback&service=help+%26+chat
        dashboard_url: https://grafana.example.com/d/evalmon-agents?from=now-24h&var-service=help+%26+chat
        runbook_url: https://evalmon.example.com/runbooks/LlmFeedbackFell?signal=bad_feedback&service=help+%26+chat
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
- name: LlmFeedbackFell resolves at once
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="bad_feedback", owner="sre"}
    values: 1 0
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="bad_feedback", owner="sre"}
    values: 1 0
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="bad_feedback", owner="sre"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="bad_feedback", owner="sre"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="bad_feedback", owner="sre"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="bad_feedback", owner="sre"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="bad_feedback", owner="sre"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 1m
    alertname: LlmFeedbackFell
    exp_alerts: []
- name: EvalmonJudgeDrifted raises a ticket at once
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="judge_drift", kind="refusal"}
    values: 0 1
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="judge_drift", kind="refusal"}
    values: 0 0
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="judge_drift", kind="refusal"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="judge_drift", kind="refusal"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="judge_drift", kind="refusal"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="judge_drift", kind="refusal"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="judge_drift", kind="refusal"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 1m
    alertname: EvalmonJudgeDrifted
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        signal: judge_drift
        kind: refusal
        severity: ticket
      exp_annotations:
        summary: Reviewers disagree with the judge more often.
        description: judge_drift is breached for the refusal judge.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=judge_drift&kind=refusal
        dashboard_url: https://grafana.example.com/d/evalmon-quality?from=now-24h
        runbook_url: https://evalmon.example.com/runbooks/EvalmonJudgeDrifted?signal=judge_drift&kind=refusal
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
- name: EvalmonJudgeDrifted resolves at once
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="judge_drift", kind="refusal"}
    values: 1 0
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="judge_drift", kind="refusal"}
    values: 1 0
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="judge_drift", kind="refusal"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="judge_drift", kind="refusal"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="judge_drift", kind="refusal"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="judge_drift", kind="refusal"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="judge_drift", kind="refusal"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 1m
    alertname: EvalmonJudgeDrifted
    exp_alerts: []
- name: LlmSignalBreached raises a page at once
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="not_yet_invented", owner="sre"}
    values: 0 1
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="not_yet_invented", owner="sre"}
    values: 0 1
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="not_yet_invented", owner="sre"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="not_yet_invented", owner="sre"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="not_yet_invented", owner="sre"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="not_yet_invented", owner="sre"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="not_yet_invented", owner="sre"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 1m
    alertname: LlmSignalBreached
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        signal: not_yet_invented
        owner: sre
        service: help & chat
        severity: page
      exp_annotations:
        summary: A signal has passed its threshold.
        description: not_yet_invented is breached for service help & chat.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=not_yet_invented&service=help+%26+chat
        dashboard_url: https://grafana.example.com/d/evalmon-overview?from=now-24h&var-service=help+%26+chat
        runbook_url: https://evalmon.example.com/runbooks/LlmSignalBreached?signal=not_yet_invented&service=help+%26+chat
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
- name: LlmSignalBreached raises a ticket at once
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="not_yet_invented", owner="sre"}
    values: 0 1
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="not_yet_invented", owner="sre"}
    values: 0 0
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="not_yet_invented", owner="sre"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="not_yet_invented", owner="sre"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="not_yet_invented", owner="sre"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="not_yet_invented", owner="sre"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="not_yet_invented", owner="sre"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 1m
    alertname: LlmSignalBreached
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        signal: not_yet_invented
        owner: sre
        service: help & chat
        severity: ticket
      exp_annotations:
        summary: A signal has passed its threshold.
        description: not_yet_invented is breached for service help & chat.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=not_yet_invented&service=help+%26+chat
        dashboard_url: https://grafana.example.com/d/evalmon-overview?from=now-24h&var-service=help+%26+chat
        runbook_url: https://evalmon.example.com/runbooks/LlmSignalBreached?signal=not_yet_invented&service=help+%26+chat
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
- name: LlmSignalBreached resolves at once
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="not_yet_invented", owner="sre"}
    values: 1 0
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="not_yet_invented", owner="sre"}
    values: 1 0
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="not_yet_invented", owner="sre"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="not_yet_invented", owner="sre"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="not_yet_invented", owner="sre"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="not_yet_invented", owner="sre"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="not_yet_invented", owner="sre"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 1m
    alertname: LlmSignalBreached
    exp_alerts: []
- name: LlmCostRose stays open while it keeps coming back
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="cost", owner="sre"}
    values: 1 0x9
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="cost", owner="sre"}
    values: '0x20'
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="cost", owner="sre"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="cost", owner="sre"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="cost", owner="sre"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="cost", owner="sre"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="cost", owner="sre"}
    values: 0.9x20
  - series: evalmon_signal_recurring{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", state="breached", signal="cost", owner="sre"}
    values: 1x9
  alert_rule_test:
  - eval_time: 8m
    alertname: LlmCostRose
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        signal: cost
        owner: sre
        service: help & chat
        severity: ticket
      exp_annotations:
        summary: Calls cost more, or the prompt cache is missing.
        description: cost is breached for service help & chat.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=cost&service=help+%26+chat
        dashboard_url: https://grafana.example.com/d/evalmon-cost?from=now-24h&var-service=help+%26+chat
        runbook_url: https://evalmon.example.com/runbooks/LlmCostRose?signal=cost&service=help+%26+chat
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
- name: LlmSignalBreached leaves a known signal to its own alert
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="cost", owner="sre"}
    values: 1 1
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="cost", owner="sre"}
    values: '0x20'
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="cost", owner="sre"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="cost", owner="sre"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="cost", owner="sre"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="cost", owner="sre"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="cost", owner="sre"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 1m
    alertname: LlmSignalBreached
    exp_alerts: []
- name: LlmUnavailable stays one alert while leadership moves away and back, with gaps
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 1 1 stale _x7 1x3
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 1 1 stale _x7 1x3
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0.9x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="b", instance="b:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: _x6 1 1 stale
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="b", instance="b:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: _x6 1 1 stale
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="b", instance="b:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="b", instance="b:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="b", instance="b:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="b", instance="b:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="b", instance="b:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 0m
    alertname: LlmUnavailable
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        signal: availability
        owner: sre
        target: prod
        severity: page
      exp_annotations:
        summary: Tasks or probes are failing.
        description: availability is breached for target prod.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=availability&target=prod
        dashboard_url: https://grafana.example.com/d/evalmon-overview?from=now-24h&var-target=prod
        runbook_url: https://evalmon.example.com/runbooks/LlmUnavailable?signal=availability&target=prod
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
  - eval_time: 1m
    alertname: LlmUnavailable
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        signal: availability
        owner: sre
        target: prod
        severity: page
      exp_annotations:
        summary: Tasks or probes are failing.
        description: availability is breached for target prod.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=availability&target=prod
        dashboard_url: https://grafana.example.com/d/evalmon-overview?from=now-24h&var-target=prod
        runbook_url: https://evalmon.example.com/runbooks/LlmUnavailable?signal=availability&target=prod
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
  - eval_time: 2m
    alertname: LlmUnavailable
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        signal: availability
        owner: sre
        target: prod
        severity: page
      exp_annotations:
        summary: Tasks or probes are failing.
        description: availability is breached for target prod.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=availability&target=prod
        dashboard_url: https://grafana.example.com/d/evalmon-overview?from=now-24h&var-target=prod
        runbook_url: https://evalmon.example.com/runbooks/LlmUnavailable?signal=availability&target=prod
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
  - eval_time: 3m
    alertname: LlmUnavailable
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        signal: availability
        owner: sre
        target: prod
        severity: page
      exp_annotations:
        summary: Tasks or probes are failing.
        description: availability is breached for target prod.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=availability&target=prod
        dashboard_url: https://grafana.example.com/d/evalmon-overview?from=now-24h&var-target=prod
        runbook_url: https://evalmon.example.com/runbooks/LlmUnavailable?signal=availability&target=prod
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
  - eval_time: 4m
    alertname: LlmUnavailable
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        signal: availability
        owner: sre
        target: prod
        severity: page
      exp_annotations:
        summary: Tasks or probes are failing.
        description: availability is breached for target prod.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=availability&target=prod
        dashboard_url: https://grafana.example.com/d/evalmon-overview?from=now-24h&var-target=prod
        runbook_url: https://evalmon.example.com/runbooks/LlmUnavailable?signal=availability&target=prod
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
  - eval_time: 5m
    alertname: LlmUnavailable
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        signal: availability
        owner: sre
        target: prod
        severity: page
      exp_annotations:
        summary: Tasks or probes are failing.
        description: availability is breached for target prod.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=availability&target=prod
        dashboard_url: https://grafana.example.com/d/evalmon-overview?from=now-24h&var-target=prod
        runbook_url: https://evalmon.example.com/runbooks/LlmUnavailable?signal=availability&target=prod
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
  - eval_time: 6m
    alertname: LlmUnavailable
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        signal: availability
        owner: sre
        target: prod
        severity: page
      exp_annotations:
        summary: Tasks or probes are failing.
        description: availability is breached for target prod.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=availability&target=prod
        dashboard_url: https://grafana.example.com/d/evalmon-overview?from=now-24h&var-target=prod
        runbook_url: https://evalmon.example.com/runbooks/LlmUnavailable?signal=availability&target=prod
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
  - eval_time: 7m
    alertname: LlmUnavailable
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        signal: availability
        owner: sre
        target: prod
        severity: page
      exp_annotations:
        summary: Tasks or probes are failing.
        description: availability is breached for target prod.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=availability&target=prod
        dashboard_url: https://grafana.example.com/d/evalmon-overview?from=now-24h&var-target=prod
        runbook_url: https://evalmon.example.com/runbooks/LlmUnavailable?signal=availability&target=prod
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
  - eval_time: 8m
    alertname: LlmUnavailable
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        signal: availability
        owner: sre
        target: prod
        severity: page
      exp_annotations:
        summary: Tasks or probes are failing.
        description: availability is breached for target prod.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=availability&target=prod
        dashboard_url: https://grafana.example.com/d/evalmon-overview?from=now-24h&var-target=prod
        runbook_url: https://evalmon.example.com/runbooks/LlmUnavailable?signal=availability&target=prod
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
  - eval_time: 9m
    alertname: LlmUnavailable
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        signal: availability
        owner: sre
        target: prod
        severity: page
      exp_annotations:
        summary: Tasks or probes are failing.
        description: availability is breached for target prod.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=availability&target=prod
        dashboard_url: https://grafana.example.com/d/evalmon-overview?from=now-24h&var-target=prod
        runbook_url: https://evalmon.example.com/runbooks/LlmUnavailable?signal=availability&target=prod
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
  - eval_time: 10m
    alertname: LlmUnavailable
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        signal: availability
        owner: sre
        target: prod
        severity: page
      exp_annotations:
        summary: Tasks or probes are failing.
        description: availability is breached for target prod.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=availability&target=prod
        dashboard_url: https://grafana.example.com/d/evalmon-overview?from=now-24h&var-target=prod
        runbook_url: https://evalmon.example.com/runbooks/LlmUnavailable?signal=availability&target=prod
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
  - eval_time: 11m
    alertname: LlmUnavailable
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        signal: availability
        owner: sre
        target: prod
        severity: page
      exp_annotations:
        summary: Tasks or probes are failing.
        description: availability is breached for target prod.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=availability&target=prod
        dashboard_url: https://grafana.example.com/d/evalmon-overview?from=now-24h&var-target=prod
        runbook_url: https://evalmon.example.com/runbooks/LlmUnavailable?signal=availability&target=prod
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
  - eval_time: 12m
    alertname: LlmUnavailable
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        signal: availability
        owner: sre
        target: prod
        severity: page
      exp_annotations:
        summary: Tasks or probes are failing.
        description: availability is breached for target prod.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=availability&target=prod
        dashboard_url: https://grafana.example.com/d/evalmon-overview?from=now-24h&var-target=prod
        runbook_url: https://evalmon.example.com/runbooks/LlmUnavailable?signal=availability&target=prod
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
- name: LlmUnavailable is not brought back by a gap after the next leader saw it end
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 1 1 stale
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 1 1 stale
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0.9x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="b", instance="b:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: _x2 1 0 0 stale
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="b", instance="b:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: _x2 1 0 0 stale
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="b", instance="b:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="b", instance="b:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="b", instance="b:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="b", instance="b:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="b", instance="b:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 4m
    alertname: LlmUnavailable
    exp_alerts: []
  - eval_time: 5m
    alertname: LlmUnavailable
    exp_alerts: []
  - eval_time: 6m
    alertname: LlmUnavailable
    exp_alerts: []
  - eval_time: 7m
    alertname: LlmUnavailable
    exp_alerts: []
  - eval_time: 8m
    alertname: LlmUnavailable
    exp_alerts: []
- name: LlmRecentOutage outlasts an outage
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_link{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", upstream="prod"}
    values: 1x20
  - series: evalmon_signal_onset_timestamp_seconds{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0 0 stale
  alert_rule_test:
  - eval_time: 10m
    alertname: LlmRecentOutage
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        owner: sre
        service: help & chat
        upstream: prod
        severity: none
      exp_annotations:
        summary: An outage's echoes are held back.
        description: It began 10m 0s ago. This only inhibits alerts for service help & chat.
        value: '600'
        evidence_url: https://evalmon.example.com/
        dashboard_url: https://grafana.example.com/d/evalmon-overview?from=now-24h&var-service=help+%26+chat
        runbook_url: https://evalmon.example.com/runbooks/LlmRecentOutage
- name: LlmRecentOutage holds nothing back without a link
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_onset_timestamp_seconds{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0 0 stale
  alert_rule_test:
  - eval_time: 10m
    alertname: LlmRecentOutage
    exp_alerts: []
- name: LlmRecentOutage gives up after two hours
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_link{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", upstream="prod"}
    values: 1x20
  - series: evalmon_signal_onset_timestamp_seconds{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: -7200x2
  alert_rule_test:
  - eval_time: 1m
    alertname: LlmRecentOutage
    exp_alerts: []
- name: LlmRecentOutage is not raised by a service
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_onset_timestamp_seconds{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: '0x10'
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 1x10 0
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: '0x20'
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 10m
    alertname: LlmRecentOutage
    exp_alerts: []
- name: LlmRecentServiceOutage fires
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_onset_timestamp_seconds{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: '0x10'
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 1x10 0
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: '0x20'
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 10m
    alertname: LlmRecentServiceOutage
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        owner: sre
        service: help & chat
        severity: none
      exp_annotations:
        summary: An outage's echoes are held back.
        description: It began 10m 0s ago. This only inhibits alerts for service help & chat.
        value: '600'
        evidence_url: https://evalmon.example.com/
        dashboard_url: https://grafana.example.com/d/evalmon-overview?from=now-24h&var-service=help+%26+chat
        runbook_url: https://evalmon.example.com/runbooks/LlmRecentServiceOutage
- name: LlmRecentServiceOutage ends with the outage
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_onset_timestamp_seconds{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: '0x10'
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 1x10 0
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: '0x20'
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 0.9x20
  alert_rule_test:
  - eval_time: 11m
    alertname: LlmRecentServiceOutage
    exp_alerts: []
- name: LlmAvailabilityBudgetBurn pages for probes
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_slo_objective_ratio{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", slo="availability", owner="sre", target="prod"}
    values: 0.995x20
  - series: evalmon_leader{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: '0x20'
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: '0x20'
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0.9x20
  - series: evalmon_probe_runs_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", outcome="pass", target="prod"}
    values: 0+90x20
  - series: evalmon_probe_runs_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", outcome="fail", target="prod"}
    values: '0x20'
  - series: evalmon_probe_runs_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", outcome="error", target="prod"}
    values: 0+10x20
  - series: evalmon_probe_errors_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", target="prod", error="auth"}
    values: '0x20'
  alert_rule_test:
  - eval_time: 12m
    alertname: LlmAvailabilityBudgetBurn
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        owner: sre
        target: prod
        signal: availability
        severity: page
      exp_annotations:
        summary: The availability error budget is being spent fast.
        description: For target prod, 10% of calls failed in the past few hours or less.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=availability&target=prod
        dashboard_url: https://grafana.example.com/d/evalmon-overview?from=now-24h&var-target=prod
        runbook_url: https://evalmon.example.com/runbooks/LlmAvailabilityBudgetBurn?signal=availability&target=prod
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
    - exp_labels:
        namespace: ops
        job: any-name
        owner: sre
        target: prod
        signal: availability
        severity: ticket
      exp_annotations:
        summary: The availability error budget is being spent faster than it lasts.
        description: For target prod, 10% of calls failed in the past one to three days.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=availability&target=prod
        dashboard_url: https://grafana.example.com/d/evalmon-overview?from=now-24h&var-target=prod
        runbook_url: https://evalmon.example.com/runbooks/LlmAvailabilityBudgetBurn?signal=availability&target=prod
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
- name: LlmAvailabilityBudgetBurn does not blame the target for a rejected key
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_slo_objective_ratio{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", slo="availability", owner="sre", target="prod"}
    values: 0.995x20
  - series: evalmon_leader{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: '0x20'
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: '0x20'
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0.9x20
  - series: evalmon_probe_runs_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", outcome="pass", target="prod"}
    values: 0+90x20
  - series: evalmon_probe_runs_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", outcome="fail", target="prod"}
    values: '0x20'
  - series: evalmon_probe_runs_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", outcome="error", target="prod"}
    values: 0+10x20
  - series: evalmon_probe_errors_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", target="prod", error="auth"}
    values: 0+10x20
  alert_rule_test:
  - eval_time: 12m
    alertname: LlmAvailabilityBudgetBurn
    exp_alerts: []
- name: LlmAvailabilityBudgetBurn raises a ticket for a slow burn
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_slo_objective_ratio{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", slo="availability", owner="sre"}
    values: 0.995x20
  - series: evalmon_leader{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: '0x20'
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: '0x20'
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 0.9x20
  - series: evalmon_traffic_task_outcomes_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", outcome="ok"}
    values: 0+980x20
  - series: evalmon_traffic_task_outcomes_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", outcome="error"}
    values: 0+20x20
  alert_rule_test:
  - eval_time: 12m
    alertname: LlmAvailabilityBudgetBurn
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        owner: sre
        service: help & chat
        signal: availability
        severity: ticket
      exp_annotations:
        summary: The availability error budget is being spent faster than it lasts.
        description: For service help & chat, 2% of calls failed in the past one to three days.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=availability&service=help+%26+chat
        dashboard_url: https://grafana.example.com/d/evalmon-overview?from=now-24h&var-service=help+%26+chat
        runbook_url: https://evalmon.example.com/runbooks/LlmAvailabilityBudgetBurn?signal=availability&service=help+%26+chat
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
- name: LlmAvailabilityBudgetBurn leaves out the client's own mistakes
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_slo_objective_ratio{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", slo="availability", owner="sre"}
    values: 0.995x20
  - series: evalmon_leader{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: '0x20'
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: '0x20'
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 0.9x20
  - series: evalmon_traffic_task_outcomes_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", outcome="ok"}
    values: 0+980x20
  - series: evalmon_traffic_task_outcomes_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", outcome="error"}
    values: 0+20x20
  - series: evalmon_traffic_excused_tasks_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", outcome="error"}
    values: 0+20x20
  alert_rule_test:
  - eval_time: 12m
    alertname: LlmAvailabilityBudgetBurn
    exp_alerts: []
- name: LlmAvailabilityBudgetBurn keeps environments apart
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_slo_objective_ratio{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", slo="availability", owner="sre"}
    values: 0.995x20
  - series: evalmon_leader{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: '0x20'
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: '0x20'
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 0.9x20
  - series: evalmon_traffic_task_outcomes_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", outcome="ok", environment="qa"}
    values: '0x20'
  - series: evalmon_traffic_task_outcomes_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", outcome="error", environment="qa"}
    values: 0+99x20
  alert_rule_test:
  - eval_time: 12m
    alertname: LlmAvailabilityBudgetBurn
    exp_alerts: []
- name: LlmAvailabilityBudgetBurn ignores one burst
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_slo_objective_ratio{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", slo="availability", owner="sre"}
    values: 0.995x20
  - series: evalmon_leader{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: '0x20'
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: '0x20'
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 0.9x20
  - series: evalmon_traffic_task_outcomes_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", outcome="ok"}
    values: 0+100x20
  - series: evalmon_traffic_task_outcomes_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", outcome="error"}
    values: 0x8 300x11
  alert_rule_test:
  - eval_time: 12m
    alertname: LlmAvailabilityBudgetBurn
    exp_alerts: []
- name: LlmAvailabilityBudgetBurn counts a new series' first tasks
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_slo_objective_ratio{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", slo="availability", owner="sre"}
    values: 0.995x20
  - series: evalmon_leader{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: '0x20'
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: '0x20'
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 0.9x20
  - series: evalmon_traffic_task_outcomes_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", outcome="ok"}
    values: _x3 90+90x16
  - series: evalmon_traffic_task_outcomes_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", outcome="error"}
    values: _x3 10+10x16
  - series: evalmon_traffic_task_outcomes_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", outcome="ok", version="2"}
    values: _x11 900x8
  alert_rule_test:
  - eval_time: 12m
    alertname: LlmAvailabilityBudgetBurn
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        owner: sre
        service: help & chat
        signal: availability
        severity: page
      exp_annotations:
        summary: The availability error budget is being spent fast.
        description: For service help & chat, 5.263% of calls failed in the past few hours or less.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=availability&service=help+%26+chat
        dashboard_url: https://grafana.example.com/d/evalmon-overview?from=now-24h&var-service=help+%26+chat
        runbook_url: https://evalmon.example.com/runbooks/LlmAvailabilityBudgetBurn?signal=availability&service=help+%26+chat
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
    - exp_labels:
        namespace: ops
        job: any-name
        owner: sre
        service: help & chat
        signal: availability
        severity: ticket
      exp_annotations:
        summary: The availability error budget is being spent faster than it lasts.
        description: For service help & chat, 5.263% of calls failed in the past one to three days.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=availability&service=help+%26+chat
        dashboard_url: https://grafana.example.com/d/evalmon-overview?from=now-24h&var-service=help+%26+chat
        runbook_url: https://evalmon.example.com/runbooks/LlmAvailabilityBudgetBurn?signal=availability&service=help+%26+chat
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
- name: LlmAvailabilityBudgetBurn waits for enough failures
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_slo_objective_ratio{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", slo="availability", owner="sre"}
    values: 0.995x20
  - series: evalmon_leader{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: '0x20'
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: '0x20'
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="availability", owner="sre"}
    values: 0.9x20
  - series: evalmon_traffic_task_outcomes_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", outcome="ok"}
    values: 0+1x20
  - series: evalmon_traffic_task_outcomes_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", outcome="error"}
    values: 0+1x20
  alert_rule_test:
  - eval_time: 12m
    alertname: LlmAvailabilityBudgetBurn
    exp_alerts: []
- name: LlmAvailabilityBudgetBurn does not page after the outage has
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_slo_objective_ratio{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", slo="availability", owner="sre", target="prod"}
    values: 0.995x20
  - series: evalmon_leader{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: '0x20'
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 1x5 0x14
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="availability", owner="sre", target="prod"}
    values: 0.9x20
  - series: evalmon_probe_runs_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", outcome="pass", target="prod"}
    values: 0+90x20
  - series: evalmon_probe_runs_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", outcome="fail", target="prod"}
    values: '0x20'
  - series: evalmon_probe_runs_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", outcome="error", target="prod"}
    values: 0+10x20
  - series: evalmon_probe_errors_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", target="prod", error="auth"}
    values: '0x20'
  alert_rule_test:
  - eval_time: 12m
    alertname: LlmAvailabilityBudgetBurn
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        owner: sre
        target: prod
        signal: availability
        severity: ticket
      exp_annotations:
        summary: The availability error budget is being spent faster than it lasts.
        description: For target prod, 10% of calls failed in the past one to three days.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=availability&target=prod
        dashboard_url: https://grafana.example.com/d/evalmon-overview?from=now-24h&var-target=prod
        runbook_url: https://evalmon.example.com/runbooks/LlmAvailabilityBudgetBurn?signal=availability&target=prod
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
- name: LlmLatencyBudgetBurn raises a ticket for probes
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_slo_objective_ratio{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", slo="latency", owner="sre", target="prod"}
    values: 0.95x20
  - series: evalmon_leader{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="latency_budget", owner="sre", target="prod", suite="latency", task_class="short"}
    values: '0x20'
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="latency_budget", owner="sre", target="prod", suite="latency", task_class="short"}
    values: '0x20'
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="latency_budget", owner="sre", target="prod", suite="latency", task_class="short"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="latency_budget", owner="sre", target="prod", suite="latency", task_class="short"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="latency_budget", owner="sre", target="prod", suite="latency", task_class="short"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="latency_budget", owner="sre", target="prod", suite="latency", task_class="short"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="latency_budget", owner="sre", target="prod", suite="latency", task_class="short"}
    values: 0.9x20
  - series: evalmon_probe_runs_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", outcome="pass", target="prod", suite="latency", task_class="short"}
    values: 0+90x20
  - series: evalmon_probe_runs_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", outcome="fail", target="prod", suite="latency", task_class="short"}
    values: 0+30x20
  - series: evalmon_probe_runs_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", outcome="error", target="prod", suite="latency", task_class="short"}
    values: '0x20'
  - series: evalmon_probe_errors_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", target="prod", error="auth"}
    values: '0x20'
  alert_rule_test:
  - eval_time: 12m
    alertname: LlmLatencyBudgetBurn
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        owner: sre
        target: prod
        suite: latency
        task_class: short
        signal: latency_budget
        severity: ticket
      exp_annotations:
        summary: The latency error budget is being spent faster than it lasts.
        description: For target prod, suite latency, class short, 25% of calls were too slow in the past one to three days.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=latency_budget&suite=latency&target=prod&task_class=short
        dashboard_url: https://grafana.example.com/d/evalmon-latency?from=now-24h&var-target=prod
        runbook_url: https://evalmon.example.com/runbooks/LlmLatencyBudgetBurn?signal=latency_budget&suite=latency&target=prod&task_class=short
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
- name: LlmLatencyBudgetBurn ignores other suites' failures
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_slo_objective_ratio{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", slo="latency", owner="sre", target="prod"}
    values: 0.95x20
  - series: evalmon_leader{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="latency_budget", owner="sre", target="prod", suite="latency", task_class="short"}
    values: '0x20'
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="latency_budget", owner="sre", target="prod", suite="latency", task_class="short"}
    values: '0x20'
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="latency_budget", owner="sre", target="prod", suite="latency", task_class="short"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="latency_budget", owner="sre", target="prod", suite="latency", task_class="short"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="latency_budget", owner="sre", target="prod", suite="latency", task_class="short"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="latency_budget", owner="sre", target="prod", suite="latency", task_class="short"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="latency_budget", owner="sre", target="prod", suite="latency", task_class="short"}
    values: 0.9x20
  - series: evalmon_probe_runs_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", outcome="pass", target="prod", suite="nightly"}
    values: 0+90x20
  - series: evalmon_probe_runs_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", outcome="fail", target="prod", suite="nightly"}
    values: 0+90x20
  - series: evalmon_probe_runs_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", outcome="error", target="prod", suite="nightly"}
    values: '0x20'
  - series: evalmon_probe_errors_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", target="prod", error="auth"}
    values: '0x20'
  alert_rule_test:
  - eval_time: 12m
    alertname: LlmLatencyBudgetBurn
    exp_alerts: []
- name: LlmLatencyBudgetBurn pages for live calls
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_slo_objective_ratio{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", slo="latency", owner="sre"}
    values: 0.95x20
  - series: evalmon_leader{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="latency_budget", owner="sre"}
    values: '0x20'
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="latency_budget", owner="sre"}
    values: '0x20'
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="latency_budget", owner="sre"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="latency_budget", owner="sre"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="latency_budget", owner="sre"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="latency_budget", owner="sre"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="latency_budget", owner="sre"}
    values: 0.9x20
  - series: evalmon_traffic_calls_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", outcome="ok"}
    values: 0+100x20
  - series: evalmon_traffic_calls_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", outcome="error"}
    values: 0+50x20
  - series: evalmon_traffic_slow_calls_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat"}
    values: 0+80x20
  alert_rule_test:
  - eval_time: 12m
    alertname: LlmLatencyBudgetBurn
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        owner: sre
        service: help & chat
        signal: latency_budget
        severity: page
      exp_annotations:
        summary: The latency error budget is being spent fast.
        description: For service help & chat, 80% of calls were too slow in the past few hours or less.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=latency_budget&service=help+%26+chat
        dashboard_url: https://grafana.example.com/d/evalmon-latency?from=now-24h&var-service=help+%26+chat
        runbook_url: https://evalmon.example.com/runbooks/LlmLatencyBudgetBurn?signal=latency_budget&service=help+%26+chat
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
    - exp_labels:
        namespace: ops
        job: any-name
        owner: sre
        service: help & chat
        signal: latency_budget
        severity: ticket
      exp_annotations:
        summary: The latency error budget is being spent faster than it lasts.
        description: For service help & chat, 80% of calls were too slow in the past one to three days.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=latency_budget&service=help+%26+chat
        dashboard_url: https://grafana.example.com/d/evalmon-latency?from=now-24h&var-service=help+%26+chat
        runbook_url: https://evalmon.example.com/runbooks/LlmLatencyBudgetBurn?signal=latency_budget&service=help+%26+chat
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
- name: LlmQualityBudgetBurn pages for a large fall
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_slo_objective_ratio{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", slo="grounding", owner="sre"}
    values: 0.9x20
  - series: evalmon_leader{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="grounding_slo", owner="sre"}
    values: '0x20'
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="grounding_slo", owner="sre"}
    values: '0x20'
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="grounding_slo", owner="sre"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="grounding_slo", owner="sre"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="grounding_slo", owner="sre"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="grounding_slo", owner="sre"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="grounding_slo", owner="sre"}
    values: 0.9x20
  - series: evalmon_judge_claims_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", outcome="supported"}
    values: 0+240x20
  - series: evalmon_judge_claims_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", outcome="unsupported"}
    values: 0+160x20
  alert_rule_test:
  - eval_time: 12m
    alertname: LlmQualityBudgetBurn
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        owner: sre
        service: help & chat
        signal: grounding_slo
        severity: page
      exp_annotations:
        summary: The grounding error budget is being spent fast.
        description: For service help & chat, 40% of claims were unsupported in the past few hours or less.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=grounding_slo&service=help+%26+chat
        dashboard_url: https://grafana.example.com/d/evalmon-quality?from=now-24h&var-service=help+%26+chat
        runbook_url: https://evalmon.example.com/runbooks/LlmQualityBudgetBurn?signal=grounding_slo&service=help+%26+chat
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
    - exp_labels:
        namespace: ops
        job: any-name
        owner: sre
        service: help & chat
        signal: grounding_slo
        severity: ticket
      exp_annotations:
        summary: The grounding error budget is being spent faster than it lasts.
        description: For service help & chat, 40% of claims were unsupported in the past one to three days.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=grounding_slo&service=help+%26+chat
        dashboard_url: https://grafana.example.com/d/evalmon-quality?from=now-24h&var-service=help+%26+chat
        runbook_url: https://evalmon.example.com/runbooks/LlmQualityBudgetBurn?signal=grounding_slo&service=help+%26+chat
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
- name: LlmQualityBudgetBurn raises a ticket for a small fall
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_slo_objective_ratio{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", slo="grounding", owner="sre"}
    values: 0.9x20
  - series: evalmon_leader{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="grounding_slo", owner="sre"}
    values: '0x20'
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="grounding_slo", owner="sre"}
    values: '0x20'
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="grounding_slo", owner="sre"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="grounding_slo", owner="sre"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="grounding_slo", owner="sre"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="grounding_slo", owner="sre"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="grounding_slo", owner="sre"}
    values: 0.9x20
  - series: evalmon_judge_claims_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", outcome="supported"}
    values: 0+300x20
  - series: evalmon_judge_claims_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", outcome="unsupported"}
    values: 0+100x20
  alert_rule_test:
  - eval_time: 12m
    alertname: LlmQualityBudgetBurn
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        owner: sre
        service: help & chat
        signal: grounding_slo
        severity: ticket
      exp_annotations:
        summary: The grounding error budget is being spent faster than it lasts.
        description: For service help & chat, 25% of claims were unsupported in the past one to three days.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=grounding_slo&service=help+%26+chat
        dashboard_url: https://grafana.example.com/d/evalmon-quality?from=now-24h&var-service=help+%26+chat
        runbook_url: https://evalmon.example.com/runbooks/LlmQualityBudgetBurn?signal=grounding_slo&service=help+%26+chat
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
- name: LlmQualityBudgetBurn is quiet within the objective
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_slo_objective_ratio{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", slo="grounding", owner="sre"}
    values: 0.9x20
  - series: evalmon_leader{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="grounding_slo", owner="sre"}
    values: '0x20'
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="grounding_slo", owner="sre"}
    values: '0x20'
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="grounding_slo", owner="sre"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="grounding_slo", owner="sre"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="grounding_slo", owner="sre"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="grounding_slo", owner="sre"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", signal="grounding_slo", owner="sre"}
    values: 0.9x20
  - series: evalmon_judge_claims_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", outcome="supported"}
    values: 0+376x20
  - series: evalmon_judge_claims_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="help & chat", outcome="unsupported"}
    values: 0+24x20
  alert_rule_test:
  - eval_time: 12m
    alertname: LlmQualityBudgetBurn
    exp_alerts: []
- name: EvalmonNoLeader fires
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_leader{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon"}
    values: '0x6'
  alert_rule_test:
  - eval_time: 6m
    alertname: EvalmonNoLeader
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        severity: ticket
      exp_annotations:
        summary: No replica leads, so nothing is probed or analysed.
        description: Replicas are running, but for 3 minutes none that is scraped has held the lease.
        value: '0'
        evidence_url: https://evalmon.example.com/
        dashboard_url: https://grafana.example.com/d/evalmon-health?from=now-24h
        runbook_url: https://evalmon.example.com/runbooks/EvalmonNoLeader
- name: EvalmonNoLeader is quiet once it is well
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_leader{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon"}
    values: 1x2 0 1x2
  alert_rule_test:
  - eval_time: 2m
    alertname: EvalmonNoLeader
    exp_alerts: []
  - eval_time: 4m
    alertname: EvalmonNoLeader
    exp_alerts: []
  - eval_time: 6m
    alertname: EvalmonNoLeader
    exp_alerts: []
- name: EvalmonStoreDown fires
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_store_up{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon"}
    values: '0x6'
  alert_rule_test:
  - eval_time: 6m
    alertname: EvalmonStoreDown
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        severity: ticket
      exp_annotations:
        summary: evalmon cannot use its database.
        description: For 2 minutes a replica has been unable to read or write the store.
        value: '0'
        evidence_url: https://evalmon.example.com/
        dashboard_url: https://grafana.example.com/d/evalmon-health?from=now-24h
        runbook_url: https://evalmon.example.com/runbooks/EvalmonStoreDown
- name: EvalmonStoreDown is quiet once it is well
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_store_up{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon"}
    values: 1x2 0 1x2
  alert_rule_test:
  - eval_time: 2m
    alertname: EvalmonStoreDown
    exp_alerts: []
  - eval_time: 4m
    alertname: EvalmonStoreDown
    exp_alerts: []
  - eval_time: 6m
    alertname: EvalmonStoreDown
    exp_alerts: []
- name: EvalmonConfigReloadFailed fires
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_config_last_reload_successful{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon"}
    values: '0x6'
  alert_rule_test:
  - eval_time: 6m
    alertname: EvalmonConfigReloadFailed
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        severity: ticket
      exp_annotations:
        summary: The config on disk is invalid, and a restart would fail.
        description: The last good config is still in use. `evalmon check` names the file, line and key.
        value: '0'
        evidence_url: https://evalmon.example.com/
        dashboard_url: https://grafana.example.com/d/evalmon-health?from=now-24h
        runbook_url: https://evalmon.example.com/runbooks/EvalmonConfigReloadFailed
- name: EvalmonConfigReloadFailed is quiet once it is well
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_config_last_reload_successful{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon"}
    values: 1x2 0 1x2
  alert_rule_test:
  - eval_time: 2m
    alertname: EvalmonConfigReloadFailed
    exp_alerts: []
  - eval_time: 4m
    alertname: EvalmonConfigReloadFailed
    exp_alerts: []
  - eval_time: 6m
    alertname: EvalmonConfigReloadFailed
    exp_alerts: []
- name: EvalmonJudgeDown fires
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_judge_up{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon"}
    values: '0x6'
  alert_rule_test:
  - eval_time: 6m
    alertname: EvalmonJudgeDown
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        severity: ticket
      exp_annotations:
        summary: The judge cannot be used, so quality is not measured.
        description: Its key, parameters or price stop all judging. `evalmon status` says which.
        value: '0'
        evidence_url: https://evalmon.example.com/
        dashboard_url: https://grafana.example.com/d/evalmon-health?from=now-24h
        runbook_url: https://evalmon.example.com/runbooks/EvalmonJudgeDown
- name: EvalmonJudgeDown is quiet once it is well
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_judge_up{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon"}
    values: 1x2 0 1x2
  alert_rule_test:
  - eval_time: 2m
    alertname: EvalmonJudgeDown
    exp_alerts: []
  - eval_time: 4m
    alertname: EvalmonJudgeDown
    exp_alerts: []
  - eval_time: 6m
    alertname: EvalmonJudgeDown
    exp_alerts: []
- name: EvalmonBudgetExhausted fires
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_budget_exhausted{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", budget="judge"}
    values: 1x6
  alert_rule_test:
  - eval_time: 6m
    alertname: EvalmonBudgetExhausted
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        severity: ticket
        budget: judge
      exp_annotations:
        summary: A daily cap has stopped evalmon's calls.
        description: The judge budget is spent until 00:00 UTC.
        value: '1'
        evidence_url: https://evalmon.example.com/
        dashboard_url: https://grafana.example.com/d/evalmon-health?from=now-24h
        runbook_url: https://evalmon.example.com/runbooks/EvalmonBudgetExhausted
- name: EvalmonBudgetExhausted is quiet once it is well
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_budget_exhausted{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", budget="judge"}
    values: 0x2 1 0x2
  alert_rule_test:
  - eval_time: 2m
    alertname: EvalmonBudgetExhausted
    exp_alerts: []
  - eval_time: 4m
    alertname: EvalmonBudgetExhausted
    exp_alerts: []
  - eval_time: 6m
    alertname: EvalmonBudgetExhausted
    exp_alerts: []
- name: EvalmonBacklog fires
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_otlp_backlog_seconds{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon"}
    values: 900x6
  alert_rule_test:
  - eval_time: 6m
    alertname: EvalmonBacklog
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        severity: ticket
      exp_annotations:
        summary: Spans are received but not counted.
        description: The oldest has waited 15m 0s.
        value: '900'
        evidence_url: https://evalmon.example.com/
        dashboard_url: https://grafana.example.com/d/evalmon-health?from=now-24h
        runbook_url: https://evalmon.example.com/runbooks/EvalmonBacklog
- name: EvalmonBacklog is quiet once it is well
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_otlp_backlog_seconds{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon"}
    values: 600x2 900 600x2
  alert_rule_test:
  - eval_time: 2m
    alertname: EvalmonBacklog
    exp_alerts: []
  - eval_time: 4m
    alertname: EvalmonBacklog
    exp_alerts: []
  - eval_time: 6m
    alertname: EvalmonBacklog
    exp_alerts: []
- name: EvalmonNoLeader is content with one leader
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_leader{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon"}
    values: '0x6'
  - series: evalmon_leader{namespace="ops", job="any-name", pod="b", instance="b:9464", service="evalmon"}
    values: 1x6
  alert_rule_test:
  - eval_time: 6m
    alertname: EvalmonNoLeader
    exp_alerts: []
- name: EvalmonBlind fires
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="rounds", owner="sre", target="prod", suite="nightly"}
    values: '0x20'
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="rounds", owner="sre", target="prod", suite="nightly"}
    values: '0x20'
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="rounds", owner="sre", target="prod", suite="nightly"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="rounds", owner="sre", target="prod", suite="nightly"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="rounds", owner="sre", target="prod", suite="nightly"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="rounds", owner="sre", target="prod", suite="nightly"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="rounds", owner="sre", target="prod", suite="nightly"}
    values: 0.9x20
  - series: evalmon_signal_blind{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="rounds", owner="sre", target="prod", suite="nightly"}
    values: 1x6
  alert_rule_test:
  - eval_time: 6m
    alertname: EvalmonBlind
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        severity: ticket
        signal: rounds
        owner: sre
        target: prod
        suite: nightly
      exp_annotations:
        summary: Something that should be measured is not.
        description: rounds has no data for target prod, suite nightly. Its evidence page says why.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=rounds&suite=nightly&target=prod
        dashboard_url: https://grafana.example.com/d/evalmon-health?from=now-24h&var-target=prod
        runbook_url: https://evalmon.example.com/runbooks/EvalmonBlind?signal=rounds&suite=nightly&target=prod
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
- name: EvalmonBlind does not start its wait again when leadership moves
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_breached{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="rounds", owner="sre", target="prod", suite="nightly"}
    values: '0x20'
  - series: evalmon_signal_urgent{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="rounds", owner="sre", target="prod", suite="nightly"}
    values: '0x20'
  - series: evalmon_signal_value{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="rounds", owner="sre", target="prod", suite="nightly"}
    values: 0.81234x20
  - series: evalmon_signal_lower{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="rounds", owner="sre", target="prod", suite="nightly"}
    values: 0.75x20
  - series: evalmon_signal_upper{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="rounds", owner="sre", target="prod", suite="nightly"}
    values: 0.86x20
  - series: evalmon_signal_samples{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="rounds", owner="sre", target="prod", suite="nightly"}
    values: 12345x20
  - series: evalmon_signal_threshold{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="rounds", owner="sre", target="prod", suite="nightly"}
    values: 0.9x20
  - series: evalmon_signal_blind{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="rounds", owner="sre", target="prod", suite="nightly"}
    values: 1 1 stale
  - series: evalmon_signal_blind{namespace="ops", job="any-name", pod="b", instance="b:9464", service="evalmon", signal="rounds", owner="sre", target="prod", suite="nightly"}
    values: _x4 1x2
  alert_rule_test:
  - eval_time: 6m
    alertname: EvalmonBlind
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        severity: ticket
        signal: rounds
        owner: sre
        target: prod
        suite: nightly
      exp_annotations:
        summary: Something that should be measured is not.
        description: rounds has no data for target prod, suite nightly. Its evidence page says why.
        value: '0.8123'
        evidence_url: https://evalmon.example.com/signal?signal=rounds&suite=nightly&target=prod
        dashboard_url: https://grafana.example.com/d/evalmon-health?from=now-24h&var-target=prod
        runbook_url: https://evalmon.example.com/runbooks/EvalmonBlind?signal=rounds&suite=nightly&target=prod
        interval: 0.75 to 0.86
        count: '12345'
        baseline: unknown
        threshold: '0.9'
- name: EvalmonBlind is quiet while a baseline is learnt
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_signal_no_data{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="rounds", owner="sre", target="prod", suite="nightly"}
    values: 1x6
  - series: evalmon_signal_blind{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", signal="rounds", owner="sre", target="prod", suite="nightly"}
    values: '0x6'
  alert_rule_test:
  - eval_time: 6m
    alertname: EvalmonBlind
    exp_alerts: []
- name: LlmModelRetiring fires
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_model_retirement_timestamp_seconds{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", model="old"}
    values: 2505660x2
  alert_rule_test:
  - eval_time: 1m
    alertname: LlmModelRetiring
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        severity: ticket
        model: old
      exp_annotations:
        summary: A model in use retires within 30 days.
        description: old has 29 days left.
        value: '29'
        evidence_url: https://evalmon.example.com/
        dashboard_url: https://grafana.example.com/d/evalmon-health?from=now-24h
        runbook_url: https://evalmon.example.com/runbooks/LlmModelRetiring
- name: LlmModelRetiring waits until it is near
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_model_retirement_timestamp_seconds{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", model="old"}
    values: 2678460x2
  alert_rule_test:
  - eval_time: 1m
    alertname: LlmModelRetiring
    exp_alerts: []
- name: EvalmonAbsent sees one of two go
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1 stale
  - series: evalmon_build_info{namespace="staging", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  alert_rule_test:
  - eval_time: 7m
    alertname: EvalmonAbsent
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        severity: ticket
      exp_annotations:
        summary: evalmon is not being scraped, so nothing watches the LLM.
        description: 'No replica has reported for 5 minutes. Check that it runs, and Prometheus''s targets page. It serves its own runbooks: read dashboards/runbooks/EvalmonAbsent.md instead.'
        value: '1'
        evidence_url: https://evalmon.example.com/
        dashboard_url: https://grafana.example.com/d/evalmon-health?from=now-24h
        runbook_url: https://evalmon.example.com/runbooks/EvalmonAbsent
- name: EvalmonAbsent lets a pod be replaced
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1 stale
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="b", instance="b:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: _x4 1x5
  alert_rule_test:
  - eval_time: 3m
    alertname: EvalmonAbsent
    exp_alerts: []
  - eval_time: 7m
    alertname: EvalmonAbsent
    exp_alerts: []
- name: EvalmonOtlpRefused sees a refusal from before the first scrape
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_otlp_refused_requests_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", reason="malformed"}
    values: 1 1
  alert_rule_test:
  - eval_time: 1m
    alertname: EvalmonOtlpRefused
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        severity: ticket
        reason: malformed
      exp_annotations:
        summary: evalmon is refusing spans, so live traffic may be undercounted.
        description: 'Requests refused as malformed in 30 minutes: 1.'
        value: '1'
        evidence_url: https://evalmon.example.com/
        dashboard_url: https://grafana.example.com/d/evalmon-health?from=now-24h
        runbook_url: https://evalmon.example.com/runbooks/EvalmonOtlpRefused
- name: EvalmonOtlpRefused forgets old refusals
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_otlp_refused_requests_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", reason="malformed"}
    values: 1x32
  alert_rule_test:
  - eval_time: 32m
    alertname: EvalmonOtlpRefused
    exp_alerts: []
- name: EvalmonTaskFailing fires for judge
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_task_failures_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", task="judge"}
    values: 0 4
  alert_rule_test:
  - eval_time: 1m
    alertname: EvalmonTaskFailing
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        severity: ticket
        task: judge
      exp_annotations:
        summary: A part of evalmon keeps failing.
        description: judge has failed 4 times in 15 minutes.
        value: '4'
        evidence_url: https://evalmon.example.com/
        dashboard_url: https://grafana.example.com/d/evalmon-health?from=now-24h
        runbook_url: https://evalmon.example.com/runbooks/EvalmonTaskFailing
- name: EvalmonTaskFailing fires for timing_process
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_timing_process_restarts_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon"}
    values: 0 4
  alert_rule_test:
  - eval_time: 1m
    alertname: EvalmonTaskFailing
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        severity: ticket
        task: timing_process
      exp_annotations:
        summary: A part of evalmon keeps failing.
        description: timing_process has failed 4 times in 15 minutes.
        value: '4'
        evidence_url: https://evalmon.example.com/
        dashboard_url: https://grafana.example.com/d/evalmon-health?from=now-24h
        runbook_url: https://evalmon.example.com/runbooks/EvalmonTaskFailing
- name: EvalmonTaskFailing lets one failure pass
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_task_failures_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", task="judge"}
    values: 0 1
  alert_rule_test:
  - eval_time: 1m
    alertname: EvalmonTaskFailing
    exp_alerts: []
- name: EvalmonRoundsMissed fires
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_probe_rounds_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", suite="hourly", target="prod"}
    values: 5 5 6
  - series: evalmon_probe_rounds_missed_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", suite="hourly", target="prod"}
    values: 0 0 2
  - series: evalmon_leader{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon"}
    values: 1x2
  alert_rule_test:
  - eval_time: 2m
    alertname: EvalmonRoundsMissed
    exp_alerts:
    - exp_labels:
        namespace: ops
        job: any-name
        severity: ticket
        suite: hourly
        target: prod
      exp_annotations:
        summary: Scheduled probes are not being sent.
        description: In 3 hours, 2 rounds were missed for target prod, suite hourly.
        value: '2'
        evidence_url: https://evalmon.example.com/
        dashboard_url: https://grafana.example.com/d/evalmon-health?from=now-24h&var-target=prod
        runbook_url: https://evalmon.example.com/runbooks/EvalmonRoundsMissed
- name: EvalmonRoundsMissed lets a restart pass
  interval: 1m
  input_series:
  - series: evalmon_build_info{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", url="https://evalmon.example.com", grafana_url="https://grafana.example.com"}
    values: 1x20
  - series: evalmon_probe_rounds_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", suite="hourly", target="prod"}
    values: 0 30 60
  - series: evalmon_probe_rounds_missed_total{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon", suite="hourly", target="prod"}
    values: 0 0 2
  - series: evalmon_leader{namespace="ops", job="any-name", pod="a", instance="a:9464", service="evalmon"}
    values: 1x2
  alert_rule_test:
  - eval_time: 2m
    alertname: EvalmonRoundsMissed
    exp_alerts: []
