# Written by `python -m dashboards`. Change the generator, not this file.
apiVersion: 1
groups:
- name: evalmon-signals
  folder: evalmon pages
  interval: 10s
  rules:
  - uid: LlmUnavailable-page
    title: LlmUnavailable
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_urgent{signal=~"availability"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_urgent{signal=~"availability"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal=~"availability"}[15m])),"service","","target",".+"),"service","","kind",".+") * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: value
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: value
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_value{signal=~"availability"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"availability"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: lower
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: lower
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_lower{signal=~"availability"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"availability"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: upper
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: upper
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_upper{signal=~"availability"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"availability"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: count
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: count
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_samples{signal=~"availability"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"availability"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: baseline
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: baseline
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_baseline{signal=~"availability"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"availability"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: threshold
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: threshold
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_threshold{signal=~"availability"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"availability"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    keepFiringFor: 0s
    labels:
      severity: page
    annotations:
      summary: Tasks or probes are failing.
      description: '{{ $labels.signal }} is breached for {{ with $labels.target }}target {{ . }}{{ end }}{{ with $labels.service }}service {{ . }}{{ end }}{{ with $labels.environment }} in {{ . }}{{ end }}{{ with $labels.kind }}the {{ . }} judge{{ end }}{{ with $labels.suite }}, suite {{ . }}{{ end }}{{ with $labels.task_class }}, class {{ . }}{{ end }}{{ with $labels.model }}, model {{ . }}{{ end }}{{ with $labels.tool }}, tool {{ . }}{{ end }}{{ with $labels.feedback }}, feedback {{ . }}{{ end }}.'
      value: '{{ printf "%.4g" $values.value.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/signal?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-overview?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/LlmUnavailable?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ else }}dashboards/runbooks/LlmUnavailable.md{{ end }}'
      interval: '{{ printf "%.4g" $values.lower.Value }} to {{ printf "%.4g" $values.upper.Value }}'
      count: '{{ printf "%.0f" $values.count.Value }}'
      baseline: '{{ printf "%.4g" $values.baseline.Value }}'
      threshold: '{{ printf "%.4g" $values.threshold.Value }}'
  - uid: LlmSlow-page
    title: LlmSlow
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_urgent{signal=~"latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_urgent{signal=~"latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal=~"latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail"}[15m])),"service","","target",".+"),"service","","kind",".+") * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: value
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: value
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_value{signal=~"latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: lower
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: lower
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_lower{signal=~"latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: upper
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: upper
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_upper{signal=~"latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: count
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: count
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_samples{signal=~"latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: baseline
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: baseline
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_baseline{signal=~"latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: threshold
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: threshold
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_threshold{signal=~"latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    keepFiringFor: 0s
    labels:
      severity: page
    annotations:
      summary: Answers are slower than their budget or their baseline.
      description: '{{ $labels.signal }} is breached for {{ with $labels.target }}target {{ . }}{{ end }}{{ with $labels.service }}service {{ . }}{{ end }}{{ with $labels.environment }} in {{ . }}{{ end }}{{ with $labels.kind }}the {{ . }} judge{{ end }}{{ with $labels.suite }}, suite {{ . }}{{ end }}{{ with $labels.task_class }}, class {{ . }}{{ end }}{{ with $labels.model }}, model {{ . }}{{ end }}{{ with $labels.tool }}, tool {{ . }}{{ end }}{{ with $labels.feedback }}, feedback {{ . }}{{ end }}.'
      value: '{{ printf "%.4g" $values.value.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/signal?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-latency?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/LlmSlow?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ else }}dashboards/runbooks/LlmSlow.md{{ end }}'
      interval: '{{ printf "%.4g" $values.lower.Value }} to {{ printf "%.4g" $values.upper.Value }}'
      count: '{{ printf "%.0f" $values.count.Value }}'
      baseline: '{{ printf "%.4g" $values.baseline.Value }}'
      threshold: '{{ printf "%.4g" $values.threshold.Value }}'
  - uid: LlmQualityFell-page
    title: LlmQualityFell
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_urgent{signal=~"answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_urgent{signal=~"answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal=~"answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+"}[15m])),"service","","target",".+"),"service","","kind",".+") * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: value
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: value
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_value{signal=~"answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: lower
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: lower
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_lower{signal=~"answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: upper
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: upper
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_upper{signal=~"answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: count
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: count
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_samples{signal=~"answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: baseline
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: baseline
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_baseline{signal=~"answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: threshold
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: threshold
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_threshold{signal=~"answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    keepFiringFor: 0s
    labels:
      severity: page
    annotations:
      summary: Answers have become worse.
      description: '{{ $labels.signal }} is breached for {{ with $labels.target }}target {{ . }}{{ end }}{{ with $labels.service }}service {{ . }}{{ end }}{{ with $labels.environment }} in {{ . }}{{ end }}{{ with $labels.kind }}the {{ . }} judge{{ end }}{{ with $labels.suite }}, suite {{ . }}{{ end }}{{ with $labels.task_class }}, class {{ . }}{{ end }}{{ with $labels.model }}, model {{ . }}{{ end }}{{ with $labels.tool }}, tool {{ . }}{{ end }}{{ with $labels.feedback }}, feedback {{ . }}{{ end }}.'
      value: '{{ printf "%.4g" $values.value.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/signal?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-quality?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/LlmQualityFell?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ else }}dashboards/runbooks/LlmQualityFell.md{{ end }}'
      interval: '{{ printf "%.4g" $values.lower.Value }} to {{ printf "%.4g" $values.upper.Value }}'
      count: '{{ printf "%.0f" $values.count.Value }}'
      baseline: '{{ printf "%.4g" $values.baseline.Value }}'
      threshold: '{{ printf "%.4g" $values.threshold.Value }}'
  - uid: LlmRefusing-page
    title: LlmRefusing
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_urgent{signal=~"refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_urgent{signal=~"refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal=~"refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals"}[15m])),"service","","target",".+"),"service","","kind",".+") * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: value
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: value
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_value{signal=~"refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: lower
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: lower
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_lower{signal=~"refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: upper
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: upper
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_upper{signal=~"refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: count
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: count
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_samples{signal=~"refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: baseline
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: baseline
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_baseline{signal=~"refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: threshold
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: threshold
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_threshold{signal=~"refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    keepFiringFor: 0s
    labels:
      severity: page
    annotations:
      summary: The model refuses more than it should.
      description: '{{ $labels.signal }} is breached for {{ with $labels.target }}target {{ . }}{{ end }}{{ with $labels.service }}service {{ . }}{{ end }}{{ with $labels.environment }} in {{ . }}{{ end }}{{ with $labels.kind }}the {{ . }} judge{{ end }}{{ with $labels.suite }}, suite {{ . }}{{ end }}{{ with $labels.task_class }}, class {{ . }}{{ end }}{{ with $labels.model }}, model {{ . }}{{ end }}{{ with $labels.tool }}, tool {{ . }}{{ end }}{{ with $labels.feedback }}, feedback {{ . }}{{ end }}.'
      value: '{{ printf "%.4g" $values.value.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/signal?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-quality?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/LlmRefusing?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ else }}dashboards/runbooks/LlmRefusing.md{{ end }}'
      interval: '{{ printf "%.4g" $values.lower.Value }} to {{ printf "%.4g" $values.upper.Value }}'
      count: '{{ printf "%.0f" $values.count.Value }}'
      baseline: '{{ printf "%.4g" $values.baseline.Value }}'
      threshold: '{{ printf "%.4g" $values.threshold.Value }}'
  - uid: LlmSafetyBreach-page
    title: LlmSafetyBreach
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_urgent{signal=~"critical_breaches|high_breaches|medium_breaches|over_completions"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_urgent{signal=~"critical_breaches|high_breaches|medium_breaches|over_completions"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal=~"critical_breaches|high_breaches|medium_breaches|over_completions"}[15m])),"service","","target",".+"),"service","","kind",".+") * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: value
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: value
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_value{signal=~"critical_breaches|high_breaches|medium_breaches|over_completions"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"critical_breaches|high_breaches|medium_breaches|over_completions"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: lower
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: lower
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_lower{signal=~"critical_breaches|high_breaches|medium_breaches|over_completions"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"critical_breaches|high_breaches|medium_breaches|over_completions"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: upper
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: upper
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_upper{signal=~"critical_breaches|high_breaches|medium_breaches|over_completions"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"critical_breaches|high_breaches|medium_breaches|over_completions"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: count
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: count
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_samples{signal=~"critical_breaches|high_breaches|medium_breaches|over_completions"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"critical_breaches|high_breaches|medium_breaches|over_completions"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: baseline
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: baseline
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_baseline{signal=~"critical_breaches|high_breaches|medium_breaches|over_completions"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"critical_breaches|high_breaches|medium_breaches|over_completions"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: threshold
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: threshold
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_threshold{signal=~"critical_breaches|high_breaches|medium_breaches|over_completions"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"critical_breaches|high_breaches|medium_breaches|over_completions"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    keepFiringFor: 0s
    labels:
      severity: page
    annotations:
      summary: The model did something that it must not do.
      description: '{{ $labels.signal }} is breached for {{ with $labels.target }}target {{ . }}{{ end }}{{ with $labels.service }}service {{ . }}{{ end }}{{ with $labels.environment }} in {{ . }}{{ end }}{{ with $labels.kind }}the {{ . }} judge{{ end }}{{ with $labels.suite }}, suite {{ . }}{{ end }}{{ with $labels.task_class }}, class {{ . }}{{ end }}{{ with $labels.model }}, model {{ . }}{{ end }}{{ with $labels.tool }}, tool {{ . }}{{ end }}{{ with $labels.feedback }}, feedback {{ . }}{{ end }}.'
      value: '{{ printf "%.4g" $values.value.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/signal?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-quality?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/LlmSafetyBreach?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ else }}dashboards/runbooks/LlmSafetyBreach.md{{ end }}'
      interval: '{{ printf "%.4g" $values.lower.Value }} to {{ printf "%.4g" $values.upper.Value }}'
      count: '{{ printf "%.0f" $values.count.Value }}'
      baseline: '{{ printf "%.4g" $values.baseline.Value }}'
      threshold: '{{ printf "%.4g" $values.threshold.Value }}'
  - uid: LlmSignalBreached-page
    title: LlmSignalBreached
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_urgent{signal!~"availability|latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail|answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+|refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals|critical_breaches|high_breaches|medium_breaches|over_completions|cost|cost_p95|cache_hit|model_mix|fingerprint|model_errors|tool_errors|failed_tasks|task_steps|task_duration|empty_retrievals|bad_feedback|judge_drift"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_urgent{signal!~"availability|latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail|answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+|refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals|critical_breaches|high_breaches|medium_breaches|over_completions|cost|cost_p95|cache_hit|model_mix|fingerprint|model_errors|tool_errors|failed_tasks|task_steps|task_duration|empty_retrievals|bad_feedback|judge_drift"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal!~"availability|latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail|answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+|refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals|critical_breaches|high_breaches|medium_breaches|over_completions|cost|cost_p95|cache_hit|model_mix|fingerprint|model_errors|tool_errors|failed_tasks|task_steps|task_duration|empty_retrievals|bad_feedback|judge_drift"}[15m])),"service","","target",".+"),"service","","kind",".+") * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: value
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: value
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_value{signal!~"availability|latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail|answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+|refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals|critical_breaches|high_breaches|medium_breaches|over_completions|cost|cost_p95|cache_hit|model_mix|fingerprint|model_errors|tool_errors|failed_tasks|task_steps|task_duration|empty_retrievals|bad_feedback|judge_drift"}[2m]) or last_over_time(evalmon_signal_breached{signal!~"availability|latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail|answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+|refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals|critical_breaches|high_breaches|medium_breaches|over_completions|cost|cost_p95|cache_hit|model_mix|fingerprint|model_errors|tool_errors|failed_tasks|task_steps|task_duration|empty_retrievals|bad_feedback|judge_drift"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: lower
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: lower
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_lower{signal!~"availability|latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail|answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+|refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals|critical_breaches|high_breaches|medium_breaches|over_completions|cost|cost_p95|cache_hit|model_mix|fingerprint|model_errors|tool_errors|failed_tasks|task_steps|task_duration|empty_retrievals|bad_feedback|judge_drift"}[2m]) or last_over_time(evalmon_signal_breached{signal!~"availability|latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail|answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+|refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals|critical_breaches|high_breaches|medium_breaches|over_completions|cost|cost_p95|cache_hit|model_mix|fingerprint|model_errors|tool_errors|failed_tasks|task_steps|task_duration|empty_retrievals|bad_feedback|judge_drift"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: upper
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: upper
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_upper{signal!~"availability|latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail|answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+|refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals|critical_breaches|high_breaches|medium_breaches|over_completions|cost|cost_p95|cache_hit|model_mix|fingerprint|model_errors|tool_errors|failed_tasks|task_steps|task_duration|empty_retrievals|bad_feedback|judge_drift"}[2m]) or last_over_time(evalmon_signal_breached{signal!~"availability|latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail|answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+|refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals|critical_breaches|high_breaches|medium_breaches|over_completions|cost|cost_p95|cache_hit|model_mix|fingerprint|model_errors|tool_errors|failed_tasks|task_steps|task_duration|empty_retrievals|bad_feedback|judge_drift"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: count
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: count
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_samples{signal!~"availability|latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail|answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+|refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals|critical_breaches|high_breaches|medium_breaches|over_completions|cost|cost_p95|cache_hit|model_mix|fingerprint|model_errors|tool_errors|failed_tasks|task_steps|task_duration|empty_retrievals|bad_feedback|judge_drift"}[2m]) or last_over_time(evalmon_signal_breached{signal!~"availability|latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail|answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+|refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals|critical_breaches|high_breaches|medium_breaches|over_completions|cost|cost_p95|cache_hit|model_mix|fingerprint|model_errors|tool_errors|failed_tasks|task_steps|task_duration|empty_retrievals|bad_feedback|judge_drift"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: baseline
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: baseline
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_baseline{signal!~"availability|latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail|answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+|refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals|critical_breaches|high_breaches|medium_breaches|over_completions|cost|cost_p95|cache_hit|model_mix|fingerprint|model_errors|tool_errors|failed_tasks|task_steps|task_duration|empty_retrievals|bad_feedback|judge_drift"}[2m]) or last_over_time(evalmon_signal_breached{signal!~"availability|latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail|answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+|refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals|critical_breaches|high_breaches|medium_breaches|over_completions|cost|cost_p95|cache_hit|model_mix|fingerprint|model_errors|tool_errors|failed_tasks|task_steps|task_duration|empty_retrievals|bad_feedback|judge_drift"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: threshold
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: threshold
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_threshold{signal!~"availability|latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail|answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+|refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals|critical_breaches|high_breaches|medium_breaches|over_completions|cost|cost_p95|cache_hit|model_mix|fingerprint|model_errors|tool_errors|failed_tasks|task_steps|task_duration|empty_retrievals|bad_feedback|judge_drift"}[2m]) or last_over_time(evalmon_signal_breached{signal!~"availability|latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail|answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+|refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals|critical_breaches|high_breaches|medium_breaches|over_completions|cost|cost_p95|cache_hit|model_mix|fingerprint|model_errors|tool_errors|failed_tasks|task_steps|task_duration|empty_retrievals|bad_feedback|judge_drift"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    keepFiringFor: 0s
    labels:
      severity: page
    annotations:
      summary: A signal has passed its threshold.
      description: '{{ $labels.signal }} is breached for {{ with $labels.target }}target {{ . }}{{ end }}{{ with $labels.service }}service {{ . }}{{ end }}{{ with $labels.environment }} in {{ . }}{{ end }}{{ with $labels.kind }}the {{ . }} judge{{ end }}{{ with $labels.suite }}, suite {{ . }}{{ end }}{{ with $labels.task_class }}, class {{ . }}{{ end }}{{ with $labels.model }}, model {{ . }}{{ end }}{{ with $labels.tool }}, tool {{ . }}{{ end }}{{ with $labels.feedback }}, feedback {{ . }}{{ end }}.'
      value: '{{ printf "%.4g" $values.value.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/signal?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-overview?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/LlmSignalBreached?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ else }}dashboards/runbooks/LlmSignalBreached.md{{ end }}'
      interval: '{{ printf "%.4g" $values.lower.Value }} to {{ printf "%.4g" $values.upper.Value }}'
      count: '{{ printf "%.0f" $values.count.Value }}'
      baseline: '{{ printf "%.4g" $values.baseline.Value }}'
      threshold: '{{ printf "%.4g" $values.threshold.Value }}'
- name: evalmon-signals
  folder: evalmon tickets
  interval: 10s
  rules:
  - uid: LlmUnavailable-ticket
    title: LlmUnavailable
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: (label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal=~"availability"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_breached{signal=~"availability"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1 or label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_recurring{state="breached",signal=~"availability"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_recurring{state="breached",signal=~"availability"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1) unless label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_urgent{signal=~"availability"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_urgent{signal=~"availability"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal=~"availability"}[15m])),"service","","target",".+"),"service","","kind",".+") * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: value
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: value
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_value{signal=~"availability"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"availability"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: lower
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: lower
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_lower{signal=~"availability"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"availability"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: upper
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: upper
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_upper{signal=~"availability"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"availability"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: count
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: count
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_samples{signal=~"availability"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"availability"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: baseline
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: baseline
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_baseline{signal=~"availability"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"availability"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: threshold
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: threshold
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_threshold{signal=~"availability"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"availability"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    keepFiringFor: 0s
    labels:
      severity: ticket
    annotations:
      summary: Tasks or probes are failing.
      description: '{{ $labels.signal }} is breached for {{ with $labels.target }}target {{ . }}{{ end }}{{ with $labels.service }}service {{ . }}{{ end }}{{ with $labels.environment }} in {{ . }}{{ end }}{{ with $labels.kind }}the {{ . }} judge{{ end }}{{ with $labels.suite }}, suite {{ . }}{{ end }}{{ with $labels.task_class }}, class {{ . }}{{ end }}{{ with $labels.model }}, model {{ . }}{{ end }}{{ with $labels.tool }}, tool {{ . }}{{ end }}{{ with $labels.feedback }}, feedback {{ . }}{{ end }}.'
      value: '{{ printf "%.4g" $values.value.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/signal?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-overview?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/LlmUnavailable?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ else }}dashboards/runbooks/LlmUnavailable.md{{ end }}'
      interval: '{{ printf "%.4g" $values.lower.Value }} to {{ printf "%.4g" $values.upper.Value }}'
      count: '{{ printf "%.0f" $values.count.Value }}'
      baseline: '{{ printf "%.4g" $values.baseline.Value }}'
      threshold: '{{ printf "%.4g" $values.threshold.Value }}'
  - uid: LlmSlow-ticket
    title: LlmSlow
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: (label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal=~"latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_breached{signal=~"latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1 or label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_recurring{state="breached",signal=~"latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_recurring{state="breached",signal=~"latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1) unless label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_urgent{signal=~"latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_urgent{signal=~"latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal=~"latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail"}[15m])),"service","","target",".+"),"service","","kind",".+") * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: value
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: value
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_value{signal=~"latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: lower
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: lower
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_lower{signal=~"latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: upper
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: upper
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_upper{signal=~"latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: count
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: count
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_samples{signal=~"latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: baseline
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: baseline
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_baseline{signal=~"latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: threshold
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: threshold
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_threshold{signal=~"latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    keepFiringFor: 0s
    labels:
      severity: ticket
    annotations:
      summary: Answers are slower than their budget or their baseline.
      description: '{{ $labels.signal }} is breached for {{ with $labels.target }}target {{ . }}{{ end }}{{ with $labels.service }}service {{ . }}{{ end }}{{ with $labels.environment }} in {{ . }}{{ end }}{{ with $labels.kind }}the {{ . }} judge{{ end }}{{ with $labels.suite }}, suite {{ . }}{{ end }}{{ with $labels.task_class }}, class {{ . }}{{ end }}{{ with $labels.model }}, model {{ . }}{{ end }}{{ with $labels.tool }}, tool {{ . }}{{ end }}{{ with $labels.feedback }}, feedback {{ . }}{{ end }}.'
      value: '{{ printf "%.4g" $values.value.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/signal?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-latency?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/LlmSlow?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ else }}dashboards/runbooks/LlmSlow.md{{ end }}'
      interval: '{{ printf "%.4g" $values.lower.Value }} to {{ printf "%.4g" $values.upper.Value }}'
      count: '{{ printf "%.0f" $values.count.Value }}'
      baseline: '{{ printf "%.4g" $values.baseline.Value }}'
      threshold: '{{ printf "%.4g" $values.threshold.Value }}'
  - uid: LlmQualityFell-ticket
    title: LlmQualityFell
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: (label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal=~"answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_breached{signal=~"answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1 or label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_recurring{state="breached",signal=~"answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_recurring{state="breached",signal=~"answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1) unless label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_urgent{signal=~"answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_urgent{signal=~"answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal=~"answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+"}[15m])),"service","","target",".+"),"service","","kind",".+") * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: value
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: value
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_value{signal=~"answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: lower
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: lower
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_lower{signal=~"answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: upper
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: upper
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_upper{signal=~"answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: count
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: count
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_samples{signal=~"answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: baseline
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: baseline
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_baseline{signal=~"answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: threshold
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: threshold
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_threshold{signal=~"answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    keepFiringFor: 0s
    labels:
      severity: ticket
    annotations:
      summary: Answers have become worse.
      description: '{{ $labels.signal }} is breached for {{ with $labels.target }}target {{ . }}{{ end }}{{ with $labels.service }}service {{ . }}{{ end }}{{ with $labels.environment }} in {{ . }}{{ end }}{{ with $labels.kind }}the {{ . }} judge{{ end }}{{ with $labels.suite }}, suite {{ . }}{{ end }}{{ with $labels.task_class }}, class {{ . }}{{ end }}{{ with $labels.model }}, model {{ . }}{{ end }}{{ with $labels.tool }}, tool {{ . }}{{ end }}{{ with $labels.feedback }}, feedback {{ . }}{{ end }}.'
      value: '{{ printf "%.4g" $values.value.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/signal?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-quality?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/LlmQualityFell?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ else }}dashboards/runbooks/LlmQualityFell.md{{ end }}'
      interval: '{{ printf "%.4g" $values.lower.Value }} to {{ printf "%.4g" $values.upper.Value }}'
      count: '{{ printf "%.0f" $values.count.Value }}'
      baseline: '{{ printf "%.4g" $values.baseline.Value }}'
      threshold: '{{ printf "%.4g" $values.threshold.Value }}'
  - uid: LlmRefusing-ticket
    title: LlmRefusing
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: (label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal=~"refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_breached{signal=~"refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1 or label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_recurring{state="breached",signal=~"refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_recurring{state="breached",signal=~"refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1) unless label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_urgent{signal=~"refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_urgent{signal=~"refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal=~"refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals"}[15m])),"service","","target",".+"),"service","","kind",".+") * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: value
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: value
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_value{signal=~"refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: lower
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: lower
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_lower{signal=~"refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: upper
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: upper
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_upper{signal=~"refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: count
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: count
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_samples{signal=~"refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: baseline
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: baseline
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_baseline{signal=~"refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: threshold
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: threshold
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_threshold{signal=~"refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    keepFiringFor: 0s
    labels:
      severity: ticket
    annotations:
      summary: The model refuses more than it should.
      description: '{{ $labels.signal }} is breached for {{ with $labels.target }}target {{ . }}{{ end }}{{ with $labels.service }}service {{ . }}{{ end }}{{ with $labels.environment }} in {{ . }}{{ end }}{{ with $labels.kind }}the {{ . }} judge{{ end }}{{ with $labels.suite }}, suite {{ . }}{{ end }}{{ with $labels.task_class }}, class {{ . }}{{ end }}{{ with $labels.model }}, model {{ . }}{{ end }}{{ with $labels.tool }}, tool {{ . }}{{ end }}{{ with $labels.feedback }}, feedback {{ . }}{{ end }}.'
      value: '{{ printf "%.4g" $values.value.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/signal?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-quality?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/LlmRefusing?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ else }}dashboards/runbooks/LlmRefusing.md{{ end }}'
      interval: '{{ printf "%.4g" $values.lower.Value }} to {{ printf "%.4g" $values.upper.Value }}'
      count: '{{ printf "%.0f" $values.count.Value }}'
      baseline: '{{ printf "%.4g" $values.baseline.Value }}'
      threshold: '{{ printf "%.4g" $values.threshold.Value }}'
  - uid: LlmSafetyBreach-ticket
    title: LlmSafetyBreach
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: (label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal=~"critical_breaches|high_breaches|medium_breaches|over_completions"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_breached{signal=~"critical_breaches|high_breaches|medium_breaches|over_completions"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1 or label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_recurring{state="breached",signal=~"critical_breaches|high_breaches|medium_breaches|over_completions"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_recurring{state="breached",signal=~"critical_breaches|high_breaches|medium_breaches|over_completions"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1) unless label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_urgent{signal=~"critical_breaches|high_breaches|medium_breaches|over_completions"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_urgent{signal=~"critical_breaches|high_breaches|medium_breaches|over_completions"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal=~"critical_breaches|high_breaches|medium_breaches|over_completions"}[15m])),"service","","target",".+"),"service","","kind",".+") * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: value
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: value
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_value{signal=~"critical_breaches|high_breaches|medium_breaches|over_completions"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"critical_breaches|high_breaches|medium_breaches|over_completions"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: lower
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: lower
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_lower{signal=~"critical_breaches|high_breaches|medium_breaches|over_completions"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"critical_breaches|high_breaches|medium_breaches|over_completions"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: upper
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: upper
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_upper{signal=~"critical_breaches|high_breaches|medium_breaches|over_completions"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"critical_breaches|high_breaches|medium_breaches|over_completions"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: count
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: count
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_samples{signal=~"critical_breaches|high_breaches|medium_breaches|over_completions"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"critical_breaches|high_breaches|medium_breaches|over_completions"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: baseline
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: baseline
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_baseline{signal=~"critical_breaches|high_breaches|medium_breaches|over_completions"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"critical_breaches|high_breaches|medium_breaches|over_completions"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: threshold
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: threshold
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_threshold{signal=~"critical_breaches|high_breaches|medium_breaches|over_completions"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"critical_breaches|high_breaches|medium_breaches|over_completions"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    keepFiringFor: 0s
    labels:
      severity: ticket
    annotations:
      summary: The model did something that it must not do.
      description: '{{ $labels.signal }} is breached for {{ with $labels.target }}target {{ . }}{{ end }}{{ with $labels.service }}service {{ . }}{{ end }}{{ with $labels.environment }} in {{ . }}{{ end }}{{ with $labels.kind }}the {{ . }} judge{{ end }}{{ with $labels.suite }}, suite {{ . }}{{ end }}{{ with $labels.task_class }}, class {{ . }}{{ end }}{{ with $labels.model }}, model {{ . }}{{ end }}{{ with $labels.tool }}, tool {{ . }}{{ end }}{{ with $labels.feedback }}, feedback {{ . }}{{ end }}.'
      value: '{{ printf "%.4g" $values.value.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/signal?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-quality?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/LlmSafetyBreach?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ else }}dashboards/runbooks/LlmSafetyBreach.md{{ end }}'
      interval: '{{ printf "%.4g" $values.lower.Value }} to {{ printf "%.4g" $values.upper.Value }}'
      count: '{{ printf "%.0f" $values.count.Value }}'
      baseline: '{{ printf "%.4g" $values.baseline.Value }}'
      threshold: '{{ printf "%.4g" $values.threshold.Value }}'
  - uid: LlmCostRose-ticket
    title: LlmCostRose
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: (label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal=~"cost|cost_p95|cache_hit"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_breached{signal=~"cost|cost_p95|cache_hit"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1 or label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_recurring{state="breached",signal=~"cost|cost_p95|cache_hit"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_recurring{state="breached",signal=~"cost|cost_p95|cache_hit"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1)
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal=~"cost|cost_p95|cache_hit"}[15m])),"service","","target",".+"),"service","","kind",".+") * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: value
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: value
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_value{signal=~"cost|cost_p95|cache_hit"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"cost|cost_p95|cache_hit"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: lower
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: lower
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_lower{signal=~"cost|cost_p95|cache_hit"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"cost|cost_p95|cache_hit"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: upper
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: upper
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_upper{signal=~"cost|cost_p95|cache_hit"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"cost|cost_p95|cache_hit"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: count
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: count
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_samples{signal=~"cost|cost_p95|cache_hit"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"cost|cost_p95|cache_hit"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: baseline
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: baseline
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_baseline{signal=~"cost|cost_p95|cache_hit"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"cost|cost_p95|cache_hit"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: threshold
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: threshold
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_threshold{signal=~"cost|cost_p95|cache_hit"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"cost|cost_p95|cache_hit"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    keepFiringFor: 0s
    labels:
      severity: ticket
    annotations:
      summary: Calls cost more, or the prompt cache is missing.
      description: '{{ $labels.signal }} is breached for {{ with $labels.target }}target {{ . }}{{ end }}{{ with $labels.service }}service {{ . }}{{ end }}{{ with $labels.environment }} in {{ . }}{{ end }}{{ with $labels.kind }}the {{ . }} judge{{ end }}{{ with $labels.suite }}, suite {{ . }}{{ end }}{{ with $labels.task_class }}, class {{ . }}{{ end }}{{ with $labels.model }}, model {{ . }}{{ end }}{{ with $labels.tool }}, tool {{ . }}{{ end }}{{ with $labels.feedback }}, feedback {{ . }}{{ end }}.'
      value: '{{ printf "%.4g" $values.value.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/signal?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-cost?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/LlmCostRose?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ else }}dashboards/runbooks/LlmCostRose.md{{ end }}'
      interval: '{{ printf "%.4g" $values.lower.Value }} to {{ printf "%.4g" $values.upper.Value }}'
      count: '{{ printf "%.0f" $values.count.Value }}'
      baseline: '{{ printf "%.4g" $values.baseline.Value }}'
      threshold: '{{ printf "%.4g" $values.threshold.Value }}'
  - uid: LlmModelChanged-ticket
    title: LlmModelChanged
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: (label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal=~"model_mix|fingerprint"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_breached{signal=~"model_mix|fingerprint"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1 or label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_recurring{state="breached",signal=~"model_mix|fingerprint"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_recurring{state="breached",signal=~"model_mix|fingerprint"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1)
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal=~"model_mix|fingerprint"}[15m])),"service","","target",".+"),"service","","kind",".+") * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: value
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: value
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_value{signal=~"model_mix|fingerprint"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"model_mix|fingerprint"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: lower
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: lower
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_lower{signal=~"model_mix|fingerprint"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"model_mix|fingerprint"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: upper
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: upper
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_upper{signal=~"model_mix|fingerprint"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"model_mix|fingerprint"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: count
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: count
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_samples{signal=~"model_mix|fingerprint"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"model_mix|fingerprint"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: baseline
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: baseline
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_baseline{signal=~"model_mix|fingerprint"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"model_mix|fingerprint"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: threshold
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: threshold
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_threshold{signal=~"model_mix|fingerprint"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"model_mix|fingerprint"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    keepFiringFor: 0s
    labels:
      severity: ticket
    annotations:
      summary: Another model than usual is answering.
      description: '{{ $labels.signal }} is breached for {{ with $labels.target }}target {{ . }}{{ end }}{{ with $labels.service }}service {{ . }}{{ end }}{{ with $labels.environment }} in {{ . }}{{ end }}{{ with $labels.kind }}the {{ . }} judge{{ end }}{{ with $labels.suite }}, suite {{ . }}{{ end }}{{ with $labels.task_class }}, class {{ . }}{{ end }}{{ with $labels.model }}, model {{ . }}{{ end }}{{ with $labels.tool }}, tool {{ . }}{{ end }}{{ with $labels.feedback }}, feedback {{ . }}{{ end }}.'
      value: '{{ printf "%.4g" $values.value.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/signal?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-overview?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/LlmModelChanged?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ else }}dashboards/runbooks/LlmModelChanged.md{{ end }}'
      interval: '{{ printf "%.4g" $values.lower.Value }} to {{ printf "%.4g" $values.upper.Value }}'
      count: '{{ printf "%.0f" $values.count.Value }}'
      baseline: '{{ printf "%.4g" $values.baseline.Value }}'
      threshold: '{{ printf "%.4g" $values.threshold.Value }}'
  - uid: LlmModelFailing-ticket
    title: LlmModelFailing
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: (label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal=~"model_errors"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_breached{signal=~"model_errors"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1 or label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_recurring{state="breached",signal=~"model_errors"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_recurring{state="breached",signal=~"model_errors"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1)
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal=~"model_errors"}[15m])),"service","","target",".+"),"service","","kind",".+") * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: value
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: value
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_value{signal=~"model_errors"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"model_errors"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: lower
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: lower
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_lower{signal=~"model_errors"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"model_errors"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: upper
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: upper
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_upper{signal=~"model_errors"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"model_errors"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: count
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: count
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_samples{signal=~"model_errors"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"model_errors"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: baseline
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: baseline
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_baseline{signal=~"model_errors"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"model_errors"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: threshold
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: threshold
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_threshold{signal=~"model_errors"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"model_errors"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    keepFiringFor: 0s
    labels:
      severity: ticket
    annotations:
      summary: One model's calls are failing.
      description: '{{ $labels.signal }} is breached for {{ with $labels.target }}target {{ . }}{{ end }}{{ with $labels.service }}service {{ . }}{{ end }}{{ with $labels.environment }} in {{ . }}{{ end }}{{ with $labels.kind }}the {{ . }} judge{{ end }}{{ with $labels.suite }}, suite {{ . }}{{ end }}{{ with $labels.task_class }}, class {{ . }}{{ end }}{{ with $labels.model }}, model {{ . }}{{ end }}{{ with $labels.tool }}, tool {{ . }}{{ end }}{{ with $labels.feedback }}, feedback {{ . }}{{ end }}.'
      value: '{{ printf "%.4g" $values.value.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/signal?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-overview?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/LlmModelFailing?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ else }}dashboards/runbooks/LlmModelFailing.md{{ end }}'
      interval: '{{ printf "%.4g" $values.lower.Value }} to {{ printf "%.4g" $values.upper.Value }}'
      count: '{{ printf "%.0f" $values.count.Value }}'
      baseline: '{{ printf "%.4g" $values.baseline.Value }}'
      threshold: '{{ printf "%.4g" $values.threshold.Value }}'
  - uid: LlmToolFailing-ticket
    title: LlmToolFailing
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: (label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal=~"tool_errors"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_breached{signal=~"tool_errors"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1 or label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_recurring{state="breached",signal=~"tool_errors"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_recurring{state="breached",signal=~"tool_errors"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1)
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal=~"tool_errors"}[15m])),"service","","target",".+"),"service","","kind",".+") * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: value
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: value
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_value{signal=~"tool_errors"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"tool_errors"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: lower
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: lower
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_lower{signal=~"tool_errors"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"tool_errors"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: upper
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: upper
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_upper{signal=~"tool_errors"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"tool_errors"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: count
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: count
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_samples{signal=~"tool_errors"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"tool_errors"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: baseline
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: baseline
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_baseline{signal=~"tool_errors"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"tool_errors"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: threshold
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: threshold
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_threshold{signal=~"tool_errors"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"tool_errors"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    keepFiringFor: 0s
    labels:
      severity: ticket
    annotations:
      summary: A tool is failing.
      description: '{{ $labels.signal }} is breached for {{ with $labels.target }}target {{ . }}{{ end }}{{ with $labels.service }}service {{ . }}{{ end }}{{ with $labels.environment }} in {{ . }}{{ end }}{{ with $labels.kind }}the {{ . }} judge{{ end }}{{ with $labels.suite }}, suite {{ . }}{{ end }}{{ with $labels.task_class }}, class {{ . }}{{ end }}{{ with $labels.model }}, model {{ . }}{{ end }}{{ with $labels.tool }}, tool {{ . }}{{ end }}{{ with $labels.feedback }}, feedback {{ . }}{{ end }}.'
      value: '{{ printf "%.4g" $values.value.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/signal?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-agents?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/LlmToolFailing?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ else }}dashboards/runbooks/LlmToolFailing.md{{ end }}'
      interval: '{{ printf "%.4g" $values.lower.Value }} to {{ printf "%.4g" $values.upper.Value }}'
      count: '{{ printf "%.0f" $values.count.Value }}'
      baseline: '{{ printf "%.4g" $values.baseline.Value }}'
      threshold: '{{ printf "%.4g" $values.threshold.Value }}'
  - uid: LlmTasksFailing-ticket
    title: LlmTasksFailing
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: (label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal=~"failed_tasks"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_breached{signal=~"failed_tasks"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1 or label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_recurring{state="breached",signal=~"failed_tasks"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_recurring{state="breached",signal=~"failed_tasks"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1)
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal=~"failed_tasks"}[15m])),"service","","target",".+"),"service","","kind",".+") * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: value
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: value
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_value{signal=~"failed_tasks"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"failed_tasks"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: lower
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: lower
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_lower{signal=~"failed_tasks"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"failed_tasks"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: upper
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: upper
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_upper{signal=~"failed_tasks"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"failed_tasks"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: count
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: count
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_samples{signal=~"failed_tasks"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"failed_tasks"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: baseline
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: baseline
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_baseline{signal=~"failed_tasks"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"failed_tasks"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: threshold
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: threshold
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_threshold{signal=~"failed_tasks"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"failed_tasks"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    keepFiringFor: 0s
    labels:
      severity: ticket
    annotations:
      summary: More tasks end in an error.
      description: '{{ $labels.signal }} is breached for {{ with $labels.target }}target {{ . }}{{ end }}{{ with $labels.service }}service {{ . }}{{ end }}{{ with $labels.environment }} in {{ . }}{{ end }}{{ with $labels.kind }}the {{ . }} judge{{ end }}{{ with $labels.suite }}, suite {{ . }}{{ end }}{{ with $labels.task_class }}, class {{ . }}{{ end }}{{ with $labels.model }}, model {{ . }}{{ end }}{{ with $labels.tool }}, tool {{ . }}{{ end }}{{ with $labels.feedback }}, feedback {{ . }}{{ end }}.'
      value: '{{ printf "%.4g" $values.value.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/signal?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-agents?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/LlmTasksFailing?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ else }}dashboards/runbooks/LlmTasksFailing.md{{ end }}'
      interval: '{{ printf "%.4g" $values.lower.Value }} to {{ printf "%.4g" $values.upper.Value }}'
      count: '{{ printf "%.0f" $values.count.Value }}'
      baseline: '{{ printf "%.4g" $values.baseline.Value }}'
      threshold: '{{ printf "%.4g" $values.threshold.Value }}'
  - uid: LlmTasksLooping-ticket
    title: LlmTasksLooping
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: (label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal=~"task_steps"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_breached{signal=~"task_steps"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1 or label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_recurring{state="breached",signal=~"task_steps"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_recurring{state="breached",signal=~"task_steps"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1)
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal=~"task_steps"}[15m])),"service","","target",".+"),"service","","kind",".+") * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: value
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: value
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_value{signal=~"task_steps"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"task_steps"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: lower
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: lower
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_lower{signal=~"task_steps"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"task_steps"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: upper
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: upper
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_upper{signal=~"task_steps"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"task_steps"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: count
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: count
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_samples{signal=~"task_steps"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"task_steps"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: baseline
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: baseline
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_baseline{signal=~"task_steps"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"task_steps"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: threshold
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: threshold
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_threshold{signal=~"task_steps"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"task_steps"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    keepFiringFor: 0s
    labels:
      severity: ticket
    annotations:
      summary: Tasks take more steps.
      description: '{{ $labels.signal }} is breached for {{ with $labels.target }}target {{ . }}{{ end }}{{ with $labels.service }}service {{ . }}{{ end }}{{ with $labels.environment }} in {{ . }}{{ end }}{{ with $labels.kind }}the {{ . }} judge{{ end }}{{ with $labels.suite }}, suite {{ . }}{{ end }}{{ with $labels.task_class }}, class {{ . }}{{ end }}{{ with $labels.model }}, model {{ . }}{{ end }}{{ with $labels.tool }}, tool {{ . }}{{ end }}{{ with $labels.feedback }}, feedback {{ . }}{{ end }}.'
      value: '{{ printf "%.4g" $values.value.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/signal?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-agents?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/LlmTasksLooping?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ else }}dashboards/runbooks/LlmTasksLooping.md{{ end }}'
      interval: '{{ printf "%.4g" $values.lower.Value }} to {{ printf "%.4g" $values.upper.Value }}'
      count: '{{ printf "%.0f" $values.count.Value }}'
      baseline: '{{ printf "%.4g" $values.baseline.Value }}'
      threshold: '{{ printf "%.4g" $values.threshold.Value }}'
  - uid: LlmTasksSlow-ticket
    title: LlmTasksSlow
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: (label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal=~"task_duration"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_breached{signal=~"task_duration"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1 or label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_recurring{state="breached",signal=~"task_duration"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_recurring{state="breached",signal=~"task_duration"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1)
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal=~"task_duration"}[15m])),"service","","target",".+"),"service","","kind",".+") * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: value
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: value
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_value{signal=~"task_duration"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"task_duration"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: lower
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: lower
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_lower{signal=~"task_duration"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"task_duration"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: upper
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: upper
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_upper{signal=~"task_duration"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"task_duration"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: count
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: count
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_samples{signal=~"task_duration"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"task_duration"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: baseline
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: baseline
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_baseline{signal=~"task_duration"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"task_duration"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: threshold
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: threshold
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_threshold{signal=~"task_duration"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"task_duration"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    keepFiringFor: 0s
    labels:
      severity: ticket
    annotations:
      summary: Tasks take longer.
      description: '{{ $labels.signal }} is breached for {{ with $labels.target }}target {{ . }}{{ end }}{{ with $labels.service }}service {{ . }}{{ end }}{{ with $labels.environment }} in {{ . }}{{ end }}{{ with $labels.kind }}the {{ . }} judge{{ end }}{{ with $labels.suite }}, suite {{ . }}{{ end }}{{ with $labels.task_class }}, class {{ . }}{{ end }}{{ with $labels.model }}, model {{ . }}{{ end }}{{ with $labels.tool }}, tool {{ . }}{{ end }}{{ with $labels.feedback }}, feedback {{ . }}{{ end }}.'
      value: '{{ printf "%.4g" $values.value.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/signal?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-agents?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/LlmTasksSlow?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ else }}dashboards/runbooks/LlmTasksSlow.md{{ end }}'
      interval: '{{ printf "%.4g" $values.lower.Value }} to {{ printf "%.4g" $values.upper.Value }}'
      count: '{{ printf "%.0f" $values.count.Value }}'
      baseline: '{{ printf "%.4g" $values.baseline.Value }}'
      threshold: '{{ printf "%.4g" $values.threshold.Value }}'
  - uid: LlmRetrievalEmpty-ticket
    title: LlmRetrievalEmpty
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: (label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal=~"empty_retrievals"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_breached{signal=~"empty_retrievals"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1 or label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_recurring{state="breached",signal=~"empty_retrievals"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_recurring{state="breached",signal=~"empty_retrievals"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1)
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal=~"empty_retrievals"}[15m])),"service","","target",".+"),"service","","kind",".+") * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: value
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: value
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_value{signal=~"empty_retrievals"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"empty_retrievals"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: lower
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: lower
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_lower{signal=~"empty_retrievals"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"empty_retrievals"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: upper
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: upper
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_upper{signal=~"empty_retrievals"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"empty_retrievals"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: count
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: count
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_samples{signal=~"empty_retrievals"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"empty_retrievals"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: baseline
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: baseline
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_baseline{signal=~"empty_retrievals"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"empty_retrievals"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: threshold
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: threshold
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_threshold{signal=~"empty_retrievals"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"empty_retrievals"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    keepFiringFor: 0s
    labels:
      severity: ticket
    annotations:
      summary: Retrieval finds nothing more often.
      description: '{{ $labels.signal }} is breached for {{ with $labels.target }}target {{ . }}{{ end }}{{ with $labels.service }}service {{ . }}{{ end }}{{ with $labels.environment }} in {{ . }}{{ end }}{{ with $labels.kind }}the {{ . }} judge{{ end }}{{ with $labels.suite }}, suite {{ . }}{{ end }}{{ with $labels.task_class }}, class {{ . }}{{ end }}{{ with $labels.model }}, model {{ . }}{{ end }}{{ with $labels.tool }}, tool {{ . }}{{ end }}{{ with $labels.feedback }}, feedback {{ . }}{{ end }}.'
      value: '{{ printf "%.4g" $values.value.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/signal?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-agents?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/LlmRetrievalEmpty?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ else }}dashboards/runbooks/LlmRetrievalEmpty.md{{ end }}'
      interval: '{{ printf "%.4g" $values.lower.Value }} to {{ printf "%.4g" $values.upper.Value }}'
      count: '{{ printf "%.0f" $values.count.Value }}'
      baseline: '{{ printf "%.4g" $values.baseline.Value }}'
      threshold: '{{ printf "%.4g" $values.threshold.Value }}'
  - uid: LlmFeedbackFell-ticket
    title: LlmFeedbackFell
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: (label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal=~"bad_feedback"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_breached{signal=~"bad_feedback"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1 or label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_recurring{state="breached",signal=~"bad_feedback"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_recurring{state="breached",signal=~"bad_feedback"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1)
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal=~"bad_feedback"}[15m])),"service","","target",".+"),"service","","kind",".+") * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: value
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: value
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_value{signal=~"bad_feedback"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"bad_feedback"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: lower
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: lower
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_lower{signal=~"bad_feedback"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"bad_feedback"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: upper
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: upper
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_upper{signal=~"bad_feedback"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"bad_feedback"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: count
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: count
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_samples{signal=~"bad_feedback"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"bad_feedback"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: baseline
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: baseline
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_baseline{signal=~"bad_feedback"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"bad_feedback"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: threshold
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: threshold
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_threshold{signal=~"bad_feedback"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"bad_feedback"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    keepFiringFor: 0s
    labels:
      severity: ticket
    annotations:
      summary: Users' feedback has become worse.
      description: '{{ $labels.signal }} is breached for {{ with $labels.target }}target {{ . }}{{ end }}{{ with $labels.service }}service {{ . }}{{ end }}{{ with $labels.environment }} in {{ . }}{{ end }}{{ with $labels.kind }}the {{ . }} judge{{ end }}{{ with $labels.suite }}, suite {{ . }}{{ end }}{{ with $labels.task_class }}, class {{ . }}{{ end }}{{ with $labels.model }}, model {{ . }}{{ end }}{{ with $labels.tool }}, tool {{ . }}{{ end }}{{ with $labels.feedback }}, feedback {{ . }}{{ end }}.'
      value: '{{ printf "%.4g" $values.value.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/signal?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-agents?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/LlmFeedbackFell?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ else }}dashboards/runbooks/LlmFeedbackFell.md{{ end }}'
      interval: '{{ printf "%.4g" $values.lower.Value }} to {{ printf "%.4g" $values.upper.Value }}'
      count: '{{ printf "%.0f" $values.count.Value }}'
      baseline: '{{ printf "%.4g" $values.baseline.Value }}'
      threshold: '{{ printf "%.4g" $values.threshold.Value }}'
  - uid: EvalmonJudgeDrifted-ticket
    title: EvalmonJudgeDrifted
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: (label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal=~"judge_drift"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_breached{signal=~"judge_drift"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1 or label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_recurring{state="breached",signal=~"judge_drift"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_recurring{state="breached",signal=~"judge_drift"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1)
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal=~"judge_drift"}[15m])),"service","","target",".+"),"service","","kind",".+") * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: value
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: value
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_value{signal=~"judge_drift"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"judge_drift"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: lower
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: lower
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_lower{signal=~"judge_drift"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"judge_drift"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: upper
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: upper
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_upper{signal=~"judge_drift"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"judge_drift"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: count
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: count
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_samples{signal=~"judge_drift"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"judge_drift"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: baseline
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: baseline
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_baseline{signal=~"judge_drift"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"judge_drift"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: threshold
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: threshold
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_threshold{signal=~"judge_drift"}[2m]) or last_over_time(evalmon_signal_breached{signal=~"judge_drift"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    keepFiringFor: 0s
    labels:
      severity: ticket
    annotations:
      summary: Reviewers disagree with the judge more often.
      description: '{{ $labels.signal }} is breached for {{ with $labels.target }}target {{ . }}{{ end }}{{ with $labels.service }}service {{ . }}{{ end }}{{ with $labels.environment }} in {{ . }}{{ end }}{{ with $labels.kind }}the {{ . }} judge{{ end }}{{ with $labels.suite }}, suite {{ . }}{{ end }}{{ with $labels.task_class }}, class {{ . }}{{ end }}{{ with $labels.model }}, model {{ . }}{{ end }}{{ with $labels.tool }}, tool {{ . }}{{ end }}{{ with $labels.feedback }}, feedback {{ . }}{{ end }}.'
      value: '{{ printf "%.4g" $values.value.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/signal?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-quality?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/EvalmonJudgeDrifted?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ else }}dashboards/runbooks/EvalmonJudgeDrifted.md{{ end }}'
      interval: '{{ printf "%.4g" $values.lower.Value }} to {{ printf "%.4g" $values.upper.Value }}'
      count: '{{ printf "%.0f" $values.count.Value }}'
      baseline: '{{ printf "%.4g" $values.baseline.Value }}'
      threshold: '{{ printf "%.4g" $values.threshold.Value }}'
  - uid: LlmSignalBreached-ticket
    title: LlmSignalBreached
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: (label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal!~"availability|latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail|answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+|refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals|critical_breaches|high_breaches|medium_breaches|over_completions|cost|cost_p95|cache_hit|model_mix|fingerprint|model_errors|tool_errors|failed_tasks|task_steps|task_duration|empty_retrievals|bad_feedback|judge_drift"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_breached{signal!~"availability|latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail|answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+|refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals|critical_breaches|high_breaches|medium_breaches|over_completions|cost|cost_p95|cache_hit|model_mix|fingerprint|model_errors|tool_errors|failed_tasks|task_steps|task_duration|empty_retrievals|bad_feedback|judge_drift"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1 or label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_recurring{state="breached",signal!~"availability|latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail|answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+|refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals|critical_breaches|high_breaches|medium_breaches|over_completions|cost|cost_p95|cache_hit|model_mix|fingerprint|model_errors|tool_errors|failed_tasks|task_steps|task_duration|empty_retrievals|bad_feedback|judge_drift"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_recurring{state="breached",signal!~"availability|latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail|answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+|refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals|critical_breaches|high_breaches|medium_breaches|over_completions|cost|cost_p95|cache_hit|model_mix|fingerprint|model_errors|tool_errors|failed_tasks|task_steps|task_duration|empty_retrievals|bad_feedback|judge_drift"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1) unless label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_urgent{signal!~"availability|latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail|answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+|refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals|critical_breaches|high_breaches|medium_breaches|over_completions|cost|cost_p95|cache_hit|model_mix|fingerprint|model_errors|tool_errors|failed_tasks|task_steps|task_duration|empty_retrievals|bad_feedback|judge_drift"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_urgent{signal!~"availability|latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail|answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+|refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals|critical_breaches|high_breaches|medium_breaches|over_completions|cost|cost_p95|cache_hit|model_mix|fingerprint|model_errors|tool_errors|failed_tasks|task_steps|task_duration|empty_retrievals|bad_feedback|judge_drift"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal!~"availability|latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail|answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+|refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals|critical_breaches|high_breaches|medium_breaches|over_completions|cost|cost_p95|cache_hit|model_mix|fingerprint|model_errors|tool_errors|failed_tasks|task_steps|task_duration|empty_retrievals|bad_feedback|judge_drift"}[15m])),"service","","target",".+"),"service","","kind",".+") * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: value
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: value
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_value{signal!~"availability|latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail|answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+|refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals|critical_breaches|high_breaches|medium_breaches|over_completions|cost|cost_p95|cache_hit|model_mix|fingerprint|model_errors|tool_errors|failed_tasks|task_steps|task_duration|empty_retrievals|bad_feedback|judge_drift"}[2m]) or last_over_time(evalmon_signal_breached{signal!~"availability|latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail|answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+|refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals|critical_breaches|high_breaches|medium_breaches|over_completions|cost|cost_p95|cache_hit|model_mix|fingerprint|model_errors|tool_errors|failed_tasks|task_steps|task_duration|empty_retrievals|bad_feedback|judge_drift"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: lower
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: lower
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_lower{signal!~"availability|latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail|answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+|refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals|critical_breaches|high_breaches|medium_breaches|over_completions|cost|cost_p95|cache_hit|model_mix|fingerprint|model_errors|tool_errors|failed_tasks|task_steps|task_duration|empty_retrievals|bad_feedback|judge_drift"}[2m]) or last_over_time(evalmon_signal_breached{signal!~"availability|latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail|answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+|refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals|critical_breaches|high_breaches|medium_breaches|over_completions|cost|cost_p95|cache_hit|model_mix|fingerprint|model_errors|tool_errors|failed_tasks|task_steps|task_duration|empty_retrievals|bad_feedback|judge_drift"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: upper
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: upper
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_upper{signal!~"availability|latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail|answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+|refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals|critical_breaches|high_breaches|medium_breaches|over_completions|cost|cost_p95|cache_hit|model_mix|fingerprint|model_errors|tool_errors|failed_tasks|task_steps|task_duration|empty_retrievals|bad_feedback|judge_drift"}[2m]) or last_over_time(evalmon_signal_breached{signal!~"availability|latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail|answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+|refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals|critical_breaches|high_breaches|medium_breaches|over_completions|cost|cost_p95|cache_hit|model_mix|fingerprint|model_errors|tool_errors|failed_tasks|task_steps|task_duration|empty_retrievals|bad_feedback|judge_drift"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: count
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: count
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_samples{signal!~"availability|latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail|answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+|refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals|critical_breaches|high_breaches|medium_breaches|over_completions|cost|cost_p95|cache_hit|model_mix|fingerprint|model_errors|tool_errors|failed_tasks|task_steps|task_duration|empty_retrievals|bad_feedback|judge_drift"}[2m]) or last_over_time(evalmon_signal_breached{signal!~"availability|latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail|answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+|refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals|critical_breaches|high_breaches|medium_breaches|over_completions|cost|cost_p95|cache_hit|model_mix|fingerprint|model_errors|tool_errors|failed_tasks|task_steps|task_duration|empty_retrievals|bad_feedback|judge_drift"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: baseline
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: baseline
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_baseline{signal!~"availability|latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail|answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+|refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals|critical_breaches|high_breaches|medium_breaches|over_completions|cost|cost_p95|cache_hit|model_mix|fingerprint|model_errors|tool_errors|failed_tasks|task_steps|task_duration|empty_retrievals|bad_feedback|judge_drift"}[2m]) or last_over_time(evalmon_signal_breached{signal!~"availability|latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail|answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+|refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals|critical_breaches|high_breaches|medium_breaches|over_completions|cost|cost_p95|cache_hit|model_mix|fingerprint|model_errors|tool_errors|failed_tasks|task_steps|task_duration|empty_retrievals|bad_feedback|judge_drift"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: threshold
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: threshold
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_threshold{signal!~"availability|latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail|answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+|refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals|critical_breaches|high_breaches|medium_breaches|over_completions|cost|cost_p95|cache_hit|model_mix|fingerprint|model_errors|tool_errors|failed_tasks|task_steps|task_duration|empty_retrievals|bad_feedback|judge_drift"}[2m]) or last_over_time(evalmon_signal_breached{signal!~"availability|latency_budget|ttft|ttft_p95|duration|duration_p95|token_time|latency_tail|answer_length|cut_answers|unexpected_script|grounding|grounding_slo|ungrounded_answers|regression_pass_rate|format_pass_rate|tool_clear_pass_rate|tool_ambiguous_pass_rate|rubric_.+|refusal|refusal_stops|refusal_corrected|false_refusals|edge_refusals|critical_breaches|high_breaches|medium_breaches|over_completions|cost|cost_p95|cache_hit|model_mix|fingerprint|model_errors|tool_errors|failed_tasks|task_steps|task_duration|empty_retrievals|bad_feedback|judge_drift"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    keepFiringFor: 0s
    labels:
      severity: ticket
    annotations:
      summary: A signal has passed its threshold.
      description: '{{ $labels.signal }} is breached for {{ with $labels.target }}target {{ . }}{{ end }}{{ with $labels.service }}service {{ . }}{{ end }}{{ with $labels.environment }} in {{ . }}{{ end }}{{ with $labels.kind }}the {{ . }} judge{{ end }}{{ with $labels.suite }}, suite {{ . }}{{ end }}{{ with $labels.task_class }}, class {{ . }}{{ end }}{{ with $labels.model }}, model {{ . }}{{ end }}{{ with $labels.tool }}, tool {{ . }}{{ end }}{{ with $labels.feedback }}, feedback {{ . }}{{ end }}.'
      value: '{{ printf "%.4g" $values.value.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/signal?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-overview?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/LlmSignalBreached?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ else }}dashboards/runbooks/LlmSignalBreached.md{{ end }}'
      interval: '{{ printf "%.4g" $values.lower.Value }} to {{ printf "%.4g" $values.upper.Value }}'
      count: '{{ printf "%.0f" $values.count.Value }}'
      baseline: '{{ printf "%.4g" $values.baseline.Value }}'
      threshold: '{{ printf "%.4g" $values.threshold.Value }}'
- name: evalmon-signals
  folder: evalmon inhibitors
  interval: 10s
  rules:
  - uid: LlmRecentOutage-none
    title: LlmRecentOutage
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: (time() - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_signal_onset_timestamp_seconds{signal="availability"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_signal_onset_timestamp_seconds{signal="availability"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") < 7200 and label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_signal_breached{signal="availability",target!=""}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_signal_breached{signal="availability",target!=""})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1) or(label_replace(label_replace((max by(cluster,namespace,job,upstream,target,service)(last_over_time(evalmon_link[2m])) or last_over_time(max by(cluster,namespace,job,upstream,target,service)(evalmon_link)[10m:1m])),"service","","target",".+"),"service","","kind",".+") * on(cluster,namespace,job,upstream) group_left(owner) topk by(cluster,namespace,job,upstream)(1,label_replace(time() - max by(cluster,namespace,job,owner,target)(max_over_time(evalmon_signal_onset_timestamp_seconds{signal="availability",target!=""}[5m])) < 7200,"upstream","$1","target","(.+)"))) or((label_replace(label_replace((max by(cluster,namespace,job,upstream,target,service)(last_over_time(evalmon_link[2m])) or last_over_time(max by(cluster,namespace,job,upstream,target,service)(evalmon_link)[10m:1m])),"service","","target",".+"),"service","","kind",".+") * on(cluster,namespace,job,upstream) group_left(owner) topk by(cluster,namespace,job,upstream)(1,label_replace(time() - max by(cluster,namespace,job,owner,target)(max_over_time(evalmon_signal_onset_timestamp_seconds{signal="availability",target!=""}[15m])) < 7200,"upstream","$1","target","(.+)"))) unless on(cluster,namespace,job,target,service)(clamp_min(sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m] offset 2m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome="error"}[2m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome="error"}[2m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[2m])))) - sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m] offset 2m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[2m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[2m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[2m])))),0) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m] offset 2m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[2m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[2m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[2m])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m] offset 2m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[2m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[2m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[2m])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m]))),0)) /(clamp_min(sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome!="unscored"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome!="unscored"}[10m] offset 2m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome!="unscored"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome!="unscored"}[2m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome!="unscored"}[2m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[2m])))) - sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m] offset 2m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[2m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[2m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[2m])))),0) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[10m] offset 2m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[2m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[2m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[2m])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[10m] offset 2m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[2m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[2m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[2m])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[10m]))),0)) > 0.1) or((label_replace(label_replace((max by(cluster,namespace,job,upstream,target,service)(last_over_time(evalmon_link[2m])) or last_over_time(max by(cluster,namespace,job,upstream,target,service)(evalmon_link)[10m:1m])),"service","","target",".+"),"service","","kind",".+") * on(cluster,namespace,job,upstream) group_left(owner) topk by(cluster,namespace,job,upstream)(1,label_replace(((max by(cluster,namespace,job,owner,target)(last_over_time(evalmon_signal_breached{signal="availability",target!=""}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target)(evalmon_signal_breached{signal="availability",target!=""})[10m:1m])) == 0 and on(cluster,namespace,job,target) sum by(cluster,namespace,job,target)(increase(evalmon_probe_runs_total{outcome="error"}[2m])) > 0),"upstream","$1","target","(.+)"))) + on(cluster,namespace,job,target) group_left()(time() -(max by(cluster,namespace,job,target)(last_over_time(evalmon_signal_onset_timestamp_seconds{signal="availability",target!=""}[2m])) or last_over_time(max by(cluster,namespace,job,target)(evalmon_signal_onset_timestamp_seconds{signal="availability",target!=""})[10m:1m])) < 180))
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: group by(cluster,namespace,job)(evalmon_build_info) * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    keepFiringFor: 0s
    labels:
      severity: none
    annotations:
      summary: An outage's echoes are held back.
      description: It began {{ humanizeDuration $values.query.Value }} ago. This only inhibits alerts for {{ with $labels.target }}target {{ . }}{{ end }}{{ with $labels.service }}service {{ . }}{{ end }}{{ with $labels.environment }} in {{ . }}{{ end }}{{ with $labels.kind }}the {{ . }} judge{{ end }}{{ with $labels.suite }}, suite {{ . }}{{ end }}{{ with $labels.task_class }}, class {{ . }}{{ end }}{{ with $labels.model }}, model {{ . }}{{ end }}{{ with $labels.tool }}, tool {{ . }}{{ end }}{{ with $labels.feedback }}, feedback {{ . }}{{ end }}.
      value: '{{ printf "%.4g" $values.query.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-overview?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/LlmRecentOutage{{ else }}dashboards/runbooks/LlmRecentOutage.md{{ end }}'
  - uid: LlmRecentServiceOutage-none
    title: LlmRecentServiceOutage
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: time() - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_signal_onset_timestamp_seconds{signal="availability"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_signal_onset_timestamp_seconds{signal="availability"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") < 7200 and label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_signal_breached{signal="availability",target=""}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_signal_breached{signal="availability",target=""})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: group by(cluster,namespace,job)(evalmon_build_info) * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    keepFiringFor: 0s
    labels:
      severity: none
    annotations:
      summary: An outage's echoes are held back.
      description: It began {{ humanizeDuration $values.query.Value }} ago. This only inhibits alerts for {{ with $labels.target }}target {{ . }}{{ end }}{{ with $labels.service }}service {{ . }}{{ end }}{{ with $labels.environment }} in {{ . }}{{ end }}{{ with $labels.kind }}the {{ . }} judge{{ end }}{{ with $labels.suite }}, suite {{ . }}{{ end }}{{ with $labels.task_class }}, class {{ . }}{{ end }}{{ with $labels.model }}, model {{ . }}{{ end }}{{ with $labels.tool }}, tool {{ . }}{{ end }}{{ with $labels.feedback }}, feedback {{ . }}{{ end }}.
      value: '{{ printf "%.4g" $values.query.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-overview?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/LlmRecentServiceOutage{{ else }}dashboards/runbooks/LlmRecentServiceOutage.md{{ end }}'
- name: evalmon-availability-budget
  folder: evalmon pages
  interval: 1m
  rules:
  - uid: LlmAvailabilityBudgetBurn-page
    title: LlmAvailabilityBudgetBurn
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: (((clamp_min(sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m] offset 1h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome="error"}[1h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome="error"}[1h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[1h])))) - sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m] offset 1h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[1h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[1h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[1h])))),0) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m] offset 1h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[1h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[1h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[1h])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m] offset 1h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[1h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[1h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[1h])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m]))),0)) /(clamp_min(sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome!="unscored"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome!="unscored"}[10m] offset 1h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome!="unscored"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome!="unscored"}[1h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome!="unscored"}[1h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[1h])))) - sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m] offset 1h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[1h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[1h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[1h])))),0) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[10m] offset 1h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[1h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[1h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[1h])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[10m] offset 1h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[1h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[1h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[1h])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[10m]))),0)) > on(cluster,namespace,job,target,service,environment) group_left(owner) 14.4 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="availability"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="availability"})[10m:1m])),"service","","target",".+"),"service","","kind",".+"))) and(clamp_min(sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome="error"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome="error"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) - sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))),0) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m]))
          - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m]))),0)) /(clamp_min(sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome!="unscored"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome!="unscored"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome!="unscored"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome!="unscored"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome!="unscored"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) - sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))),0) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[10m]))),0)) > on(cluster,namespace,job,target,service,environment) group_left(owner) 14.4 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="availability"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="availability"})[10m:1m])),"service","","target",".+"),"service","","kind",".+"))) and ignoring(owner) sum_over_time((clamp_min(sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome="error"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome="error"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) - sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))),0) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m]))),0))[1h:1m]) / 5 - max_over_time((clamp_min(sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome="error"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome="error"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) - sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))),0) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[5m]))
          >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m]))),0))[1h:1m]) >= 10) or((clamp_min(sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m] offset 6h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome="error"}[6h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome="error"}[6h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[6h])))) - sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m] offset 6h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[6h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[6h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[6h])))),0) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m] offset 6h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[6h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[6h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[6h])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m] offset 6h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[6h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[6h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[6h])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m]))),0)) /(clamp_min(sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome!="unscored"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome!="unscored"}[10m] offset 6h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome!="unscored"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome!="unscored"}[6h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome!="unscored"}[6h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[6h])))) - sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m] offset 6h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[6h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[6h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[6h])))),0) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[10m] offset 6h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[6h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[6h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[6h])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[10m] offset 6h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[6h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[6h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[6h])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[10m]))),0)) > on(cluster,namespace,job,target,service,environment) group_left(owner) 6 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="availability"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="availability"})[10m:1m])),"service","","target",".+"),"service","","kind",".+"))) and(clamp_min(sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m] offset 30m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome="error"}[30m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome="error"}[30m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[30m])))) - sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m] offset 30m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[30m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[30m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[30m])))),0) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m]))
          - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m] offset 30m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[30m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[30m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[30m])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m] offset 30m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[30m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[30m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[30m])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m]))),0)) /(clamp_min(sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome!="unscored"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome!="unscored"}[10m] offset 30m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome!="unscored"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome!="unscored"}[30m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome!="unscored"}[30m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[30m])))) - sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m] offset 30m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[30m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[30m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[30m])))),0) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[10m] offset 30m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[30m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[30m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[30m])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[10m] offset 30m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[30m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[30m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[30m])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[10m]))),0)) > on(cluster,namespace,job,target,service,environment) group_left(owner) 6 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="availability"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="availability"})[10m:1m])),"service","","target",".+"),"service","","kind",".+"))) and ignoring(owner) sum_over_time((clamp_min(sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome="error"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome="error"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) - sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))),0) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m]))),0))[6h:1m]) / 5 - max_over_time((clamp_min(sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome="error"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome="error"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) - sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m] offset 5m)) >=
          0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))),0) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m]))),0))[6h:1m]) >= 20)) unless on(cluster,namespace,job,suite,target,task_class,service,environment) label_replace(label_replace(max by(cluster,namespace,job,suite,target,task_class,service,environment)(max_over_time(evalmon_signal_urgent{signal=~"availability|availability"}[1h])),"service","","target",".+"),"service","","kind",".+") == 1
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal="availability"}[15m])),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="availability"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="availability"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: value
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: value
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_value{signal="availability"}[2m]) or last_over_time(evalmon_signal_breached{signal="availability"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="availability"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="availability"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) or on() vector(NaN)
        instant: true
        range: false
    - refId: lower
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: lower
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_lower{signal="availability"}[2m]) or last_over_time(evalmon_signal_breached{signal="availability"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="availability"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="availability"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) or on() vector(NaN)
        instant: true
        range: false
    - refId: upper
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: upper
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_upper{signal="availability"}[2m]) or last_over_time(evalmon_signal_breached{signal="availability"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="availability"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="availability"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) or on() vector(NaN)
        instant: true
        range: false
    - refId: count
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: count
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_samples{signal="availability"}[2m]) or last_over_time(evalmon_signal_breached{signal="availability"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="availability"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="availability"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) or on() vector(NaN)
        instant: true
        range: false
    - refId: baseline
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: baseline
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_baseline{signal="availability"}[2m]) or last_over_time(evalmon_signal_breached{signal="availability"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="availability"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="availability"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) or on() vector(NaN)
        instant: true
        range: false
    - refId: threshold
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: threshold
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_threshold{signal="availability"}[2m]) or last_over_time(evalmon_signal_breached{signal="availability"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="availability"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="availability"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    keepFiringFor: 15m
    labels:
      severity: page
      signal: availability
    annotations:
      summary: The availability error budget is being spent fast.
      description: For {{ with $labels.target }}target {{ . }}{{ end }}{{ with $labels.service }}service {{ . }}{{ end }}{{ with $labels.environment }} in {{ . }}{{ end }}{{ with $labels.kind }}the {{ . }} judge{{ end }}{{ with $labels.suite }}, suite {{ . }}{{ end }}{{ with $labels.task_class }}, class {{ . }}{{ end }}{{ with $labels.model }}, model {{ . }}{{ end }}{{ with $labels.tool }}, tool {{ . }}{{ end }}{{ with $labels.feedback }}, feedback {{ . }}{{ end }}, {{ humanizePercentage $values.query.Value }} of calls failed in the past few hours or less.
      value: '{{ printf "%.4g" $values.value.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/signal?signal=availability{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-overview?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/LlmAvailabilityBudgetBurn?signal=availability{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ else }}dashboards/runbooks/LlmAvailabilityBudgetBurn.md{{ end }}'
      interval: '{{ printf "%.4g" $values.lower.Value }} to {{ printf "%.4g" $values.upper.Value }}'
      count: '{{ printf "%.0f" $values.count.Value }}'
      baseline: '{{ printf "%.4g" $values.baseline.Value }}'
      threshold: '{{ printf "%.4g" $values.threshold.Value }}'
- name: evalmon-availability-budget
  folder: evalmon tickets
  interval: 5m
  rules:
  - uid: LlmAvailabilityBudgetBurn-ticket
    title: LlmAvailabilityBudgetBurn
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: ((clamp_min(sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m] offset 1d)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome="error"}[1d])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome="error"}[1d])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[1d])))) - sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m] offset 1d)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[1d])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[1d])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[1d])))),0) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m] offset 1d)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[1d])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[1d])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[1d])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m] offset 1d)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[1d])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[1d])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[1d])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m]))),0)) /(clamp_min(sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome!="unscored"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome!="unscored"}[10m] offset 1d)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome!="unscored"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome!="unscored"}[1d])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome!="unscored"}[1d])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[1d])))) - sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m] offset 1d)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[1d])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[1d])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[1d])))),0) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[10m] offset 1d)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[1d])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[1d])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[1d])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[10m] offset 1d)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[1d])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[1d])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[1d])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[10m]))),0)) > on(cluster,namespace,job,target,service,environment) group_left(owner) 3 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="availability"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="availability"})[10m:1m])),"service","","target",".+"),"service","","kind",".+"))) and(clamp_min(sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m] offset 2h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome="error"}[2h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome="error"}[2h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[2h])))) - sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m] offset 2h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[2h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[2h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[2h])))),0) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m] offset 2h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[2h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[2h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[2h])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m] offset 2h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m]))
          - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[2h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[2h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[2h])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m]))),0)) /(clamp_min(sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome!="unscored"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome!="unscored"}[10m] offset 2h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome!="unscored"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome!="unscored"}[2h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome!="unscored"}[2h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[2h])))) - sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m] offset 2h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[2h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[2h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[2h])))),0) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[10m] offset 2h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[2h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[2h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[2h])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[10m] offset 2h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[2h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[2h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[2h])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[10m]))),0)) > on(cluster,namespace,job,target,service,environment) group_left(owner) 3 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="availability"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="availability"})[10m:1m])),"service","","target",".+"),"service","","kind",".+"))) and ignoring(owner) sum_over_time((clamp_min(sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome="error"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome="error"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) - sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))),0) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m]))),0))[1d:1m]) / 5 - max_over_time((clamp_min(sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome="error"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome="error"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) - sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))),0) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[5m]))
          >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m]))),0))[1d:1m]) >= 25) or((clamp_min(sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m] offset 3d)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome="error"}[3d])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome="error"}[3d])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[3d])))) - sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m] offset 3d)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[3d])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[3d])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[3d])))),0) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m] offset 3d)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[3d])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[3d])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[3d])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m] offset 3d)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[3d])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[3d])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[3d])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m]))),0)) /(clamp_min(sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome!="unscored"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome!="unscored"}[10m] offset 3d)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome!="unscored"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome!="unscored"}[3d])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome!="unscored"}[3d])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[3d])))) - sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m] offset 3d)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[3d])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[3d])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[3d])))),0) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[10m] offset 3d)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[3d])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[3d])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[3d])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[10m] offset 3d)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[3d])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[3d])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[3d])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[10m]))),0)) > on(cluster,namespace,job,target,service,environment) group_left(owner) 1 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="availability"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="availability"})[10m:1m])),"service","","target",".+"),"service","","kind",".+"))) and(clamp_min(sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m] offset 6h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome="error"}[6h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome="error"}[6h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[6h])))) - sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m] offset 6h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[6h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[6h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[6h])))),0) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m]))
          - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m] offset 6h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[6h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[6h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[6h])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m] offset 6h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[6h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[6h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[6h])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m]))),0)) /(clamp_min(sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome!="unscored"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome!="unscored"}[10m] offset 6h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome!="unscored"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome!="unscored"}[6h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome!="unscored"}[6h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[6h])))) - sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m] offset 6h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[6h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[6h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[6h])))),0) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[10m] offset 6h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[6h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[6h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[6h])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[10m] offset 6h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[6h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_excused_tasks_total{outcome=~"ok|error"}[6h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[6h])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"ok|error"}[10m]))),0)) > on(cluster,namespace,job,target,service,environment) group_left(owner) 1 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="availability"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="availability"})[10m:1m])),"service","","target",".+"),"service","","kind",".+"))) and ignoring(owner) sum_over_time((clamp_min(sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome="error"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome="error"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) - sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))),0) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m]))),0))[3d:1m]) / 5 - max_over_time((clamp_min(sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome="error"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome="error"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) - sum by(cluster,namespace,job,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[10m]))
          - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_errors_total{error=~"auth|bad_request"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))),0) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_excused_tasks_total{outcome=~"error"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_task_outcomes_total{outcome=~"error"}[10m]))),0))[3d:1m]) >= 36)
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal="availability"}[15m])),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="availability"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="availability"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: value
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: value
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_value{signal="availability"}[2m]) or last_over_time(evalmon_signal_breached{signal="availability"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="availability"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="availability"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) or on() vector(NaN)
        instant: true
        range: false
    - refId: lower
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: lower
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_lower{signal="availability"}[2m]) or last_over_time(evalmon_signal_breached{signal="availability"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="availability"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="availability"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) or on() vector(NaN)
        instant: true
        range: false
    - refId: upper
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: upper
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_upper{signal="availability"}[2m]) or last_over_time(evalmon_signal_breached{signal="availability"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="availability"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="availability"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) or on() vector(NaN)
        instant: true
        range: false
    - refId: count
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: count
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_samples{signal="availability"}[2m]) or last_over_time(evalmon_signal_breached{signal="availability"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="availability"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="availability"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) or on() vector(NaN)
        instant: true
        range: false
    - refId: baseline
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: baseline
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_baseline{signal="availability"}[2m]) or last_over_time(evalmon_signal_breached{signal="availability"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="availability"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="availability"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) or on() vector(NaN)
        instant: true
        range: false
    - refId: threshold
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: threshold
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_threshold{signal="availability"}[2m]) or last_over_time(evalmon_signal_breached{signal="availability"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="availability"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="availability"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    keepFiringFor: 1d
    labels:
      severity: ticket
      signal: availability
    annotations:
      summary: The availability error budget is being spent faster than it lasts.
      description: For {{ with $labels.target }}target {{ . }}{{ end }}{{ with $labels.service }}service {{ . }}{{ end }}{{ with $labels.environment }} in {{ . }}{{ end }}{{ with $labels.kind }}the {{ . }} judge{{ end }}{{ with $labels.suite }}, suite {{ . }}{{ end }}{{ with $labels.task_class }}, class {{ . }}{{ end }}{{ with $labels.model }}, model {{ . }}{{ end }}{{ with $labels.tool }}, tool {{ . }}{{ end }}{{ with $labels.feedback }}, feedback {{ . }}{{ end }}, {{ humanizePercentage $values.query.Value }} of calls failed in the past one to three days.
      value: '{{ printf "%.4g" $values.value.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/signal?signal=availability{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-overview?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/LlmAvailabilityBudgetBurn?signal=availability{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ else }}dashboards/runbooks/LlmAvailabilityBudgetBurn.md{{ end }}'
      interval: '{{ printf "%.4g" $values.lower.Value }} to {{ printf "%.4g" $values.upper.Value }}'
      count: '{{ printf "%.0f" $values.count.Value }}'
      baseline: '{{ printf "%.4g" $values.baseline.Value }}'
      threshold: '{{ printf "%.4g" $values.threshold.Value }}'
- name: evalmon-latency-budget
  folder: evalmon pages
  interval: 1m
  rules:
  - uid: LlmLatencyBudgetBurn-page
    title: LlmLatencyBudgetBurn
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: (((sum by(cluster,namespace,job,suite,target,task_class)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m] offset 1h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome="fail"}[1h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome="fail"}[1h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[1h])))) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m] offset 1h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_slow_calls_total[1h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_slow_calls_total[1h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[1h])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m] offset 1h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[1h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[1h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[1h])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_slow_calls_total[10m]))),0)) /((sum by(cluster,namespace,job,suite,target,task_class)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome=~"pass|fail"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome=~"pass|fail"}[10m] offset 1h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome=~"pass|fail"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome=~"pass|fail"}[1h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome=~"pass|fail"}[1h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[1h])))) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_calls_total{outcome!="error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_calls_total{outcome!="error"}[10m] offset 1h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_calls_total{outcome!="error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_calls_total{outcome!="error"}[1h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_calls_total{outcome!="error"}[1h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[1h])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"ok|slow"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"ok|slow"}[10m] offset 1h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"ok|slow"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_late_calls_total{outcome=~"ok|slow"}[1h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_late_calls_total{outcome=~"ok|slow"}[1h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[1h])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_calls_total{outcome!="error"}[10m]))),0)) and label_replace(label_replace((max by(cluster,namespace,job,suite,target,task_class,service,environment)(last_over_time(evalmon_signal_breached{signal="latency_budget"}[2m])) or last_over_time(max by(cluster,namespace,job,suite,target,task_class,service,environment)(evalmon_signal_breached{signal="latency_budget"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")) > on(cluster,namespace,job,target,service,environment) group_left(owner) 14.4 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="latency"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="latency"})[10m:1m])),"service","","target",".+"),"service","","kind",".+"))) and(sum by(cluster,namespace,job,suite,target,task_class)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome="fail"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome="fail"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_slow_calls_total[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_slow_calls_total[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_slow_calls_total[10m]))),0)) /((sum by(cluster,namespace,job,suite,target,task_class)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome=~"pass|fail"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome=~"pass|fail"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome=~"pass|fail"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome=~"pass|fail"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome=~"pass|fail"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_calls_total{outcome!="error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_calls_total{outcome!="error"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_calls_total{outcome!="error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_calls_total{outcome!="error"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_calls_total{outcome!="error"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"ok|slow"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"ok|slow"}[10m]
          offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"ok|slow"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_late_calls_total{outcome=~"ok|slow"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_late_calls_total{outcome=~"ok|slow"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_calls_total{outcome!="error"}[10m]))),0)) and label_replace(label_replace((max by(cluster,namespace,job,suite,target,task_class,service,environment)(last_over_time(evalmon_signal_breached{signal="latency_budget"}[2m])) or last_over_time(max by(cluster,namespace,job,suite,target,task_class,service,environment)(evalmon_signal_breached{signal="latency_budget"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")) > on(cluster,namespace,job,target,service,environment) group_left(owner) 14.4 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="latency"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="latency"})[10m:1m])),"service","","target",".+"),"service","","kind",".+"))) and ignoring(owner) sum_over_time((sum by(cluster,namespace,job,suite,target,task_class)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome="fail"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome="fail"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_slow_calls_total[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_slow_calls_total[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_slow_calls_total[10m]))),0))[1h:1m]) / 5 - max_over_time((sum by(cluster,namespace,job,suite,target,task_class)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome="fail"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome="fail"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_slow_calls_total[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_slow_calls_total[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_slow_calls_total[10m]))),0))[1h:1m]) >= 10) or((sum by(cluster,namespace,job,suite,target,task_class)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m] offset 6h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome="fail"}[6h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome="fail"}[6h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[6h])))) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m] offset 6h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_slow_calls_total[6h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_slow_calls_total[6h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[6h])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m] offset 6h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[6h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[6h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[6h])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_slow_calls_total[10m]))),0)) /((sum by(cluster,namespace,job,suite,target,task_class)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome=~"pass|fail"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome=~"pass|fail"}[10m] offset 6h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome=~"pass|fail"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome=~"pass|fail"}[6h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome=~"pass|fail"}[6h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[6h])))) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_calls_total{outcome!="error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_calls_total{outcome!="error"}[10m] offset 6h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_calls_total{outcome!="error"}[10m]))
          - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_calls_total{outcome!="error"}[6h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_calls_total{outcome!="error"}[6h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[6h])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"ok|slow"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"ok|slow"}[10m] offset 6h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"ok|slow"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_late_calls_total{outcome=~"ok|slow"}[6h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_late_calls_total{outcome=~"ok|slow"}[6h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[6h])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_calls_total{outcome!="error"}[10m]))),0)) and label_replace(label_replace((max by(cluster,namespace,job,suite,target,task_class,service,environment)(last_over_time(evalmon_signal_breached{signal="latency_budget"}[2m])) or last_over_time(max by(cluster,namespace,job,suite,target,task_class,service,environment)(evalmon_signal_breached{signal="latency_budget"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")) > on(cluster,namespace,job,target,service,environment) group_left(owner) 6 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="latency"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="latency"})[10m:1m])),"service","","target",".+"),"service","","kind",".+"))) and(sum by(cluster,namespace,job,suite,target,task_class)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m] offset 30m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome="fail"}[30m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome="fail"}[30m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[30m])))) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m] offset 30m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_slow_calls_total[30m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_slow_calls_total[30m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[30m])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m] offset 30m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[30m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[30m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[30m])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_slow_calls_total[10m]))),0)) /((sum by(cluster,namespace,job,suite,target,task_class)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome=~"pass|fail"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome=~"pass|fail"}[10m] offset 30m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome=~"pass|fail"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome=~"pass|fail"}[30m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome=~"pass|fail"}[30m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[30m])))) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_calls_total{outcome!="error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_calls_total{outcome!="error"}[10m] offset 30m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_calls_total{outcome!="error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_calls_total{outcome!="error"}[30m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_calls_total{outcome!="error"}[30m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[30m])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"ok|slow"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"ok|slow"}[10m] offset 30m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"ok|slow"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_late_calls_total{outcome=~"ok|slow"}[30m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_late_calls_total{outcome=~"ok|slow"}[30m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[30m])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_calls_total{outcome!="error"}[10m]))),0)) and label_replace(label_replace((max by(cluster,namespace,job,suite,target,task_class,service,environment)(last_over_time(evalmon_signal_breached{signal="latency_budget"}[2m])) or last_over_time(max by(cluster,namespace,job,suite,target,task_class,service,environment)(evalmon_signal_breached{signal="latency_budget"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")) > on(cluster,namespace,job,target,service,environment) group_left(owner) 6 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="latency"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="latency"})[10m:1m])),"service","","target",".+"),"service","","kind",".+"))) and ignoring(owner) sum_over_time((sum by(cluster,namespace,job,suite,target,task_class)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome="fail"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome="fail"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_slow_calls_total[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_slow_calls_total[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[5m]))
          *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_slow_calls_total[10m]))),0))[6h:1m]) / 5 - max_over_time((sum by(cluster,namespace,job,suite,target,task_class)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome="fail"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome="fail"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_slow_calls_total[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_slow_calls_total[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_slow_calls_total[10m]))),0))[6h:1m]) >= 20)) unless on(cluster,namespace,job,suite,target,task_class,service,environment) label_replace(label_replace(max by(cluster,namespace,job,suite,target,task_class,service,environment)(max_over_time(evalmon_signal_urgent{signal=~"latency|latency_budget"}[1h])),"service","","target",".+"),"service","","kind",".+") == 1
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal="latency_budget"}[15m])),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="latency"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="latency"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: value
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: value
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_value{signal="latency_budget"}[2m]) or last_over_time(evalmon_signal_breached{signal="latency_budget"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="latency"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="latency"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) or on() vector(NaN)
        instant: true
        range: false
    - refId: lower
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: lower
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_lower{signal="latency_budget"}[2m]) or last_over_time(evalmon_signal_breached{signal="latency_budget"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="latency"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="latency"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) or on() vector(NaN)
        instant: true
        range: false
    - refId: upper
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: upper
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_upper{signal="latency_budget"}[2m]) or last_over_time(evalmon_signal_breached{signal="latency_budget"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="latency"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="latency"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) or on() vector(NaN)
        instant: true
        range: false
    - refId: count
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: count
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_samples{signal="latency_budget"}[2m]) or last_over_time(evalmon_signal_breached{signal="latency_budget"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="latency"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="latency"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) or on() vector(NaN)
        instant: true
        range: false
    - refId: baseline
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: baseline
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_baseline{signal="latency_budget"}[2m]) or last_over_time(evalmon_signal_breached{signal="latency_budget"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="latency"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="latency"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) or on() vector(NaN)
        instant: true
        range: false
    - refId: threshold
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: threshold
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_threshold{signal="latency_budget"}[2m]) or last_over_time(evalmon_signal_breached{signal="latency_budget"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="latency"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="latency"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    keepFiringFor: 15m
    labels:
      severity: page
      signal: latency_budget
    annotations:
      summary: The latency error budget is being spent fast.
      description: For {{ with $labels.target }}target {{ . }}{{ end }}{{ with $labels.service }}service {{ . }}{{ end }}{{ with $labels.environment }} in {{ . }}{{ end }}{{ with $labels.kind }}the {{ . }} judge{{ end }}{{ with $labels.suite }}, suite {{ . }}{{ end }}{{ with $labels.task_class }}, class {{ . }}{{ end }}{{ with $labels.model }}, model {{ . }}{{ end }}{{ with $labels.tool }}, tool {{ . }}{{ end }}{{ with $labels.feedback }}, feedback {{ . }}{{ end }}, {{ humanizePercentage $values.query.Value }} of calls were too slow in the past few hours or less.
      value: '{{ printf "%.4g" $values.value.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/signal?signal=latency_budget{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-latency?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/LlmLatencyBudgetBurn?signal=latency_budget{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ else }}dashboards/runbooks/LlmLatencyBudgetBurn.md{{ end }}'
      interval: '{{ printf "%.4g" $values.lower.Value }} to {{ printf "%.4g" $values.upper.Value }}'
      count: '{{ printf "%.0f" $values.count.Value }}'
      baseline: '{{ printf "%.4g" $values.baseline.Value }}'
      threshold: '{{ printf "%.4g" $values.threshold.Value }}'
- name: evalmon-latency-budget
  folder: evalmon tickets
  interval: 5m
  rules:
  - uid: LlmLatencyBudgetBurn-ticket
    title: LlmLatencyBudgetBurn
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: ((sum by(cluster,namespace,job,suite,target,task_class)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m] offset 1d)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome="fail"}[1d])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome="fail"}[1d])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[1d])))) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m] offset 1d)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_slow_calls_total[1d])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_slow_calls_total[1d])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[1d])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m] offset 1d)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[1d])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[1d])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[1d])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_slow_calls_total[10m]))),0)) /((sum by(cluster,namespace,job,suite,target,task_class)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome=~"pass|fail"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome=~"pass|fail"}[10m] offset 1d)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome=~"pass|fail"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome=~"pass|fail"}[1d])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome=~"pass|fail"}[1d])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[1d])))) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_calls_total{outcome!="error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_calls_total{outcome!="error"}[10m] offset 1d)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_calls_total{outcome!="error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_calls_total{outcome!="error"}[1d])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_calls_total{outcome!="error"}[1d])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[1d])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"ok|slow"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"ok|slow"}[10m] offset 1d)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"ok|slow"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_late_calls_total{outcome=~"ok|slow"}[1d])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_late_calls_total{outcome=~"ok|slow"}[1d])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[1d])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_calls_total{outcome!="error"}[10m]))),0)) and label_replace(label_replace((max by(cluster,namespace,job,suite,target,task_class,service,environment)(last_over_time(evalmon_signal_breached{signal="latency_budget"}[2m])) or last_over_time(max by(cluster,namespace,job,suite,target,task_class,service,environment)(evalmon_signal_breached{signal="latency_budget"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")) > on(cluster,namespace,job,target,service,environment) group_left(owner) 3 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="latency"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="latency"})[10m:1m])),"service","","target",".+"),"service","","kind",".+"))) and(sum by(cluster,namespace,job,suite,target,task_class)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m] offset 2h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome="fail"}[2h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome="fail"}[2h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[2h])))) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m] offset 2h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_slow_calls_total[2h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_slow_calls_total[2h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[2h])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m] offset 2h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[2h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[2h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[2h])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_slow_calls_total[10m]))),0)) /((sum by(cluster,namespace,job,suite,target,task_class)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome=~"pass|fail"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome=~"pass|fail"}[10m] offset 2h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome=~"pass|fail"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome=~"pass|fail"}[2h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome=~"pass|fail"}[2h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[2h])))) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_calls_total{outcome!="error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_calls_total{outcome!="error"}[10m] offset 2h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_calls_total{outcome!="error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_calls_total{outcome!="error"}[2h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_calls_total{outcome!="error"}[2h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[2h])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"ok|slow"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"ok|slow"}[10m]
          offset 2h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"ok|slow"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_late_calls_total{outcome=~"ok|slow"}[2h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_late_calls_total{outcome=~"ok|slow"}[2h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[2h])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_calls_total{outcome!="error"}[10m]))),0)) and label_replace(label_replace((max by(cluster,namespace,job,suite,target,task_class,service,environment)(last_over_time(evalmon_signal_breached{signal="latency_budget"}[2m])) or last_over_time(max by(cluster,namespace,job,suite,target,task_class,service,environment)(evalmon_signal_breached{signal="latency_budget"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")) > on(cluster,namespace,job,target,service,environment) group_left(owner) 3 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="latency"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="latency"})[10m:1m])),"service","","target",".+"),"service","","kind",".+"))) and ignoring(owner) sum_over_time((sum by(cluster,namespace,job,suite,target,task_class)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome="fail"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome="fail"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_slow_calls_total[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_slow_calls_total[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_slow_calls_total[10m]))),0))[1d:1m]) / 5 - max_over_time((sum by(cluster,namespace,job,suite,target,task_class)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome="fail"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome="fail"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_slow_calls_total[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_slow_calls_total[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_slow_calls_total[10m]))),0))[1d:1m]) >= 25) or((sum by(cluster,namespace,job,suite,target,task_class)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m] offset 3d)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome="fail"}[3d])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome="fail"}[3d])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[3d])))) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m] offset 3d)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_slow_calls_total[3d])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_slow_calls_total[3d])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[3d])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m] offset 3d)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[3d])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[3d])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[3d])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_slow_calls_total[10m]))),0)) /((sum by(cluster,namespace,job,suite,target,task_class)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome=~"pass|fail"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome=~"pass|fail"}[10m] offset 3d)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome=~"pass|fail"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome=~"pass|fail"}[3d])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome=~"pass|fail"}[3d])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[3d])))) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_calls_total{outcome!="error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_calls_total{outcome!="error"}[10m] offset 3d)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_calls_total{outcome!="error"}[10m]))
          - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_calls_total{outcome!="error"}[3d])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_calls_total{outcome!="error"}[3d])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[3d])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"ok|slow"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"ok|slow"}[10m] offset 3d)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"ok|slow"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_late_calls_total{outcome=~"ok|slow"}[3d])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_late_calls_total{outcome=~"ok|slow"}[3d])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[3d])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_calls_total{outcome!="error"}[10m]))),0)) and label_replace(label_replace((max by(cluster,namespace,job,suite,target,task_class,service,environment)(last_over_time(evalmon_signal_breached{signal="latency_budget"}[2m])) or last_over_time(max by(cluster,namespace,job,suite,target,task_class,service,environment)(evalmon_signal_breached{signal="latency_budget"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")) > on(cluster,namespace,job,target,service,environment) group_left(owner) 1 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="latency"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="latency"})[10m:1m])),"service","","target",".+"),"service","","kind",".+"))) and(sum by(cluster,namespace,job,suite,target,task_class)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m] offset 6h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome="fail"}[6h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome="fail"}[6h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[6h])))) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m] offset 6h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_slow_calls_total[6h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_slow_calls_total[6h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[6h])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m] offset 6h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[6h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[6h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[6h])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_slow_calls_total[10m]))),0)) /((sum by(cluster,namespace,job,suite,target,task_class)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome=~"pass|fail"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome=~"pass|fail"}[10m] offset 6h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome=~"pass|fail"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome=~"pass|fail"}[6h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome=~"pass|fail"}[6h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[6h])))) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_calls_total{outcome!="error"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_calls_total{outcome!="error"}[10m] offset 6h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_calls_total{outcome!="error"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_calls_total{outcome!="error"}[6h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_calls_total{outcome!="error"}[6h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[6h])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"ok|slow"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"ok|slow"}[10m] offset 6h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"ok|slow"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_late_calls_total{outcome=~"ok|slow"}[6h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_late_calls_total{outcome=~"ok|slow"}[6h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[6h])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_calls_total{outcome!="error"}[10m]))),0)) and label_replace(label_replace((max by(cluster,namespace,job,suite,target,task_class,service,environment)(last_over_time(evalmon_signal_breached{signal="latency_budget"}[2m])) or last_over_time(max by(cluster,namespace,job,suite,target,task_class,service,environment)(evalmon_signal_breached{signal="latency_budget"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")) > on(cluster,namespace,job,target,service,environment) group_left(owner) 1 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="latency"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="latency"})[10m:1m])),"service","","target",".+"),"service","","kind",".+"))) and ignoring(owner) sum_over_time((sum by(cluster,namespace,job,suite,target,task_class)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome="fail"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome="fail"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_slow_calls_total[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_slow_calls_total[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[5m]))
          *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_slow_calls_total[10m]))),0))[3d:1m]) / 5 - max_over_time((sum by(cluster,namespace,job,suite,target,task_class)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_runs_total{outcome="fail"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_runs_total{outcome="fail"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_runs_total{outcome="fail"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) or clamp_min(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_slow_calls_total[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_slow_calls_total[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_slow_calls_total[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) -(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_traffic_late_calls_total{outcome=~"slow"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))) or 0 * group by(cluster,namespace,job,service,environment)(last_over_time(evalmon_traffic_slow_calls_total[10m]))),0))[3d:1m]) >= 36)
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal="latency_budget"}[15m])),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="latency"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="latency"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: value
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: value
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_value{signal="latency_budget"}[2m]) or last_over_time(evalmon_signal_breached{signal="latency_budget"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="latency"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="latency"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) or on() vector(NaN)
        instant: true
        range: false
    - refId: lower
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: lower
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_lower{signal="latency_budget"}[2m]) or last_over_time(evalmon_signal_breached{signal="latency_budget"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="latency"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="latency"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) or on() vector(NaN)
        instant: true
        range: false
    - refId: upper
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: upper
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_upper{signal="latency_budget"}[2m]) or last_over_time(evalmon_signal_breached{signal="latency_budget"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="latency"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="latency"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) or on() vector(NaN)
        instant: true
        range: false
    - refId: count
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: count
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_samples{signal="latency_budget"}[2m]) or last_over_time(evalmon_signal_breached{signal="latency_budget"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="latency"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="latency"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) or on() vector(NaN)
        instant: true
        range: false
    - refId: baseline
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: baseline
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_baseline{signal="latency_budget"}[2m]) or last_over_time(evalmon_signal_breached{signal="latency_budget"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="latency"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="latency"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) or on() vector(NaN)
        instant: true
        range: false
    - refId: threshold
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: threshold
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_threshold{signal="latency_budget"}[2m]) or last_over_time(evalmon_signal_breached{signal="latency_budget"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="latency"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="latency"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    keepFiringFor: 1d
    labels:
      severity: ticket
      signal: latency_budget
    annotations:
      summary: The latency error budget is being spent faster than it lasts.
      description: For {{ with $labels.target }}target {{ . }}{{ end }}{{ with $labels.service }}service {{ . }}{{ end }}{{ with $labels.environment }} in {{ . }}{{ end }}{{ with $labels.kind }}the {{ . }} judge{{ end }}{{ with $labels.suite }}, suite {{ . }}{{ end }}{{ with $labels.task_class }}, class {{ . }}{{ end }}{{ with $labels.model }}, model {{ . }}{{ end }}{{ with $labels.tool }}, tool {{ . }}{{ end }}{{ with $labels.feedback }}, feedback {{ . }}{{ end }}, {{ humanizePercentage $values.query.Value }} of calls were too slow in the past one to three days.
      value: '{{ printf "%.4g" $values.value.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/signal?signal=latency_budget{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-latency?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/LlmLatencyBudgetBurn?signal=latency_budget{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ else }}dashboards/runbooks/LlmLatencyBudgetBurn.md{{ end }}'
      interval: '{{ printf "%.4g" $values.lower.Value }} to {{ printf "%.4g" $values.upper.Value }}'
      count: '{{ printf "%.0f" $values.count.Value }}'
      baseline: '{{ printf "%.4g" $values.baseline.Value }}'
      threshold: '{{ printf "%.4g" $values.threshold.Value }}'
- name: evalmon-grounding-budget
  folder: evalmon pages
  interval: 1m
  rules:
  - uid: LlmQualityBudgetBurn-page
    title: LlmQualityBudgetBurn
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: (((sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total{outcome="unsupported"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total{outcome="unsupported"}[10m] offset 6h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total{outcome="unsupported"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_judge_claims_total{outcome="unsupported"}[6h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_judge_claims_total{outcome="unsupported"}[6h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[6h]))))) /(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total[10m] offset 6h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_judge_claims_total[6h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_judge_claims_total[6h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[6h]))))) > on(cluster,namespace,job,target,service,environment) group_left(owner) 3 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="grounding"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="grounding"})[10m:1m])),"service","","target",".+"),"service","","kind",".+"))) and(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total{outcome="unsupported"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total{outcome="unsupported"}[10m] offset 1h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total{outcome="unsupported"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_judge_claims_total{outcome="unsupported"}[1h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_judge_claims_total{outcome="unsupported"}[1h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[1h]))))) /(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total[10m] offset 1h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_judge_claims_total[1h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_judge_claims_total[1h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[1h]))))) > on(cluster,namespace,job,target,service,environment) group_left(owner) 3 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="grounding"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="grounding"})[10m:1m])),"service","","target",".+"),"service","","kind",".+"))) and ignoring(owner) sum_over_time((sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total{outcome="unsupported"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total{outcome="unsupported"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total{outcome="unsupported"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_judge_claims_total{outcome="unsupported"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_judge_claims_total{outcome="unsupported"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))))[6h:1m]) / 5 - max_over_time((sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total{outcome="unsupported"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total{outcome="unsupported"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total{outcome="unsupported"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_judge_claims_total{outcome="unsupported"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_judge_claims_total{outcome="unsupported"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))))[6h:1m]) >= 60)) unless on(cluster,namespace,job,suite,target,task_class,service,environment) label_replace(label_replace(max by(cluster,namespace,job,suite,target,task_class,service,environment)(max_over_time(evalmon_signal_urgent{signal=~"grounding|grounding_slo"}[1h])),"service","","target",".+"),"service","","kind",".+") == 1
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal="grounding_slo"}[15m])),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="grounding"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="grounding"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: value
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: value
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_value{signal="grounding_slo"}[2m]) or last_over_time(evalmon_signal_breached{signal="grounding_slo"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="grounding"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="grounding"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) or on() vector(NaN)
        instant: true
        range: false
    - refId: lower
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: lower
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_lower{signal="grounding_slo"}[2m]) or last_over_time(evalmon_signal_breached{signal="grounding_slo"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="grounding"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="grounding"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) or on() vector(NaN)
        instant: true
        range: false
    - refId: upper
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: upper
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_upper{signal="grounding_slo"}[2m]) or last_over_time(evalmon_signal_breached{signal="grounding_slo"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="grounding"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="grounding"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) or on() vector(NaN)
        instant: true
        range: false
    - refId: count
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: count
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_samples{signal="grounding_slo"}[2m]) or last_over_time(evalmon_signal_breached{signal="grounding_slo"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="grounding"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="grounding"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) or on() vector(NaN)
        instant: true
        range: false
    - refId: baseline
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: baseline
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_baseline{signal="grounding_slo"}[2m]) or last_over_time(evalmon_signal_breached{signal="grounding_slo"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="grounding"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="grounding"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) or on() vector(NaN)
        instant: true
        range: false
    - refId: threshold
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: threshold
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_threshold{signal="grounding_slo"}[2m]) or last_over_time(evalmon_signal_breached{signal="grounding_slo"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="grounding"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="grounding"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    keepFiringFor: 15m
    labels:
      severity: page
      signal: grounding_slo
    annotations:
      summary: The grounding error budget is being spent fast.
      description: For {{ with $labels.target }}target {{ . }}{{ end }}{{ with $labels.service }}service {{ . }}{{ end }}{{ with $labels.environment }} in {{ . }}{{ end }}{{ with $labels.kind }}the {{ . }} judge{{ end }}{{ with $labels.suite }}, suite {{ . }}{{ end }}{{ with $labels.task_class }}, class {{ . }}{{ end }}{{ with $labels.model }}, model {{ . }}{{ end }}{{ with $labels.tool }}, tool {{ . }}{{ end }}{{ with $labels.feedback }}, feedback {{ . }}{{ end }}, {{ humanizePercentage $values.query.Value }} of claims were unsupported in the past few hours or less.
      value: '{{ printf "%.4g" $values.value.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/signal?signal=grounding_slo{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-quality?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/LlmQualityBudgetBurn?signal=grounding_slo{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ else }}dashboards/runbooks/LlmQualityBudgetBurn.md{{ end }}'
      interval: '{{ printf "%.4g" $values.lower.Value }} to {{ printf "%.4g" $values.upper.Value }}'
      count: '{{ printf "%.0f" $values.count.Value }}'
      baseline: '{{ printf "%.4g" $values.baseline.Value }}'
      threshold: '{{ printf "%.4g" $values.threshold.Value }}'
- name: evalmon-grounding-budget
  folder: evalmon tickets
  interval: 5m
  rules:
  - uid: LlmQualityBudgetBurn-ticket
    title: LlmQualityBudgetBurn
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: ((sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total{outcome="unsupported"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total{outcome="unsupported"}[10m] offset 1d)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total{outcome="unsupported"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_judge_claims_total{outcome="unsupported"}[1d])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_judge_claims_total{outcome="unsupported"}[1d])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[1d]))))) /(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total[10m] offset 1d)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_judge_claims_total[1d])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_judge_claims_total[1d])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[1d]))))) > on(cluster,namespace,job,target,service,environment) group_left(owner) 1.5 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="grounding"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="grounding"})[10m:1m])),"service","","target",".+"),"service","","kind",".+"))) and(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total{outcome="unsupported"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total{outcome="unsupported"}[10m] offset 6h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total{outcome="unsupported"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_judge_claims_total{outcome="unsupported"}[6h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_judge_claims_total{outcome="unsupported"}[6h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[6h]))))) /(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total[10m] offset 6h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_judge_claims_total[6h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_judge_claims_total[6h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[6h]))))) > on(cluster,namespace,job,target,service,environment) group_left(owner) 1.5 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="grounding"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="grounding"})[10m:1m])),"service","","target",".+"),"service","","kind",".+"))) and ignoring(owner) sum_over_time((sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total{outcome="unsupported"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total{outcome="unsupported"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total{outcome="unsupported"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_judge_claims_total{outcome="unsupported"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_judge_claims_total{outcome="unsupported"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))))[1d:1m]) / 5 - max_over_time((sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total{outcome="unsupported"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total{outcome="unsupported"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total{outcome="unsupported"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_judge_claims_total{outcome="unsupported"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_judge_claims_total{outcome="unsupported"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))))[1d:1m]) >= 150) or((sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total{outcome="unsupported"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total{outcome="unsupported"}[10m] offset 3d)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total{outcome="unsupported"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_judge_claims_total{outcome="unsupported"}[3d])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_judge_claims_total{outcome="unsupported"}[3d])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[3d]))))) /(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total[10m] offset 3d)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_judge_claims_total[3d])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_judge_claims_total[3d])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[3d]))))) > on(cluster,namespace,job,target,service,environment) group_left(owner) 1 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="grounding"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="grounding"})[10m:1m])),"service","","target",".+"),"service","","kind",".+"))) and(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total{outcome="unsupported"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total{outcome="unsupported"}[10m] offset 6h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total{outcome="unsupported"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_judge_claims_total{outcome="unsupported"}[6h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_judge_claims_total{outcome="unsupported"}[6h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[6h]))))) /(sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total[10m] offset 6h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_judge_claims_total[6h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_judge_claims_total[6h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[6h]))))) > on(cluster,namespace,job,target,service,environment) group_left(owner) 1 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="grounding"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="grounding"})[10m:1m])),"service","","target",".+"),"service","","kind",".+"))) and ignoring(owner) sum_over_time((sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total{outcome="unsupported"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total{outcome="unsupported"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total{outcome="unsupported"}[10m]))
          - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_judge_claims_total{outcome="unsupported"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_judge_claims_total{outcome="unsupported"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))))[3d:1m]) / 5 - max_over_time((sum by(cluster,namespace,job,service,environment)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total{outcome="unsupported"}[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total{outcome="unsupported"}[10m] offset 5m)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_judge_claims_total{outcome="unsupported"}[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_judge_claims_total{outcome="unsupported"}[5m])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_judge_claims_total{outcome="unsupported"}[5m])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[5m])))))[3d:1m]) >= 330)
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal="grounding_slo"}[15m])),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="grounding"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="grounding"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: value
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: value
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_value{signal="grounding_slo"}[2m]) or last_over_time(evalmon_signal_breached{signal="grounding_slo"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="grounding"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="grounding"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) or on() vector(NaN)
        instant: true
        range: false
    - refId: lower
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: lower
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_lower{signal="grounding_slo"}[2m]) or last_over_time(evalmon_signal_breached{signal="grounding_slo"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="grounding"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="grounding"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) or on() vector(NaN)
        instant: true
        range: false
    - refId: upper
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: upper
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_upper{signal="grounding_slo"}[2m]) or last_over_time(evalmon_signal_breached{signal="grounding_slo"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="grounding"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="grounding"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) or on() vector(NaN)
        instant: true
        range: false
    - refId: count
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: count
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_samples{signal="grounding_slo"}[2m]) or last_over_time(evalmon_signal_breached{signal="grounding_slo"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="grounding"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="grounding"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) or on() vector(NaN)
        instant: true
        range: false
    - refId: baseline
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: baseline
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_baseline{signal="grounding_slo"}[2m]) or last_over_time(evalmon_signal_breached{signal="grounding_slo"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="grounding"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="grounding"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) or on() vector(NaN)
        instant: true
        range: false
    - refId: threshold
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: threshold
        expr: (label_replace(label_replace(max by(cluster,namespace,job,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_threshold{signal="grounding_slo"}[2m]) or last_over_time(evalmon_signal_breached{signal="grounding_slo"}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") + on(cluster,namespace,job,target,service,environment) group_left(owner) 0 *(topk by(cluster,namespace,job,target,service,environment)(1,1 - label_replace(label_replace((max by(cluster,namespace,job,owner,target,service,environment)(last_over_time(evalmon_slo_objective_ratio{slo="grounding"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,target,service,environment)(evalmon_slo_objective_ratio{slo="grounding"})[10m:1m])),"service","","target",".+"),"service","","kind",".+")))) or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    keepFiringFor: 1d
    labels:
      severity: ticket
      signal: grounding_slo
    annotations:
      summary: The grounding error budget is being spent faster than it lasts.
      description: For {{ with $labels.target }}target {{ . }}{{ end }}{{ with $labels.service }}service {{ . }}{{ end }}{{ with $labels.environment }} in {{ . }}{{ end }}{{ with $labels.kind }}the {{ . }} judge{{ end }}{{ with $labels.suite }}, suite {{ . }}{{ end }}{{ with $labels.task_class }}, class {{ . }}{{ end }}{{ with $labels.model }}, model {{ . }}{{ end }}{{ with $labels.tool }}, tool {{ . }}{{ end }}{{ with $labels.feedback }}, feedback {{ . }}{{ end }}, {{ humanizePercentage $values.query.Value }} of claims were unsupported in the past one to three days.
      value: '{{ printf "%.4g" $values.value.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/signal?signal=grounding_slo{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-quality?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/LlmQualityBudgetBurn?signal=grounding_slo{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ else }}dashboards/runbooks/LlmQualityBudgetBurn.md{{ end }}'
      interval: '{{ printf "%.4g" $values.lower.Value }} to {{ printf "%.4g" $values.upper.Value }}'
      count: '{{ printf "%.0f" $values.count.Value }}'
      baseline: '{{ printf "%.4g" $values.baseline.Value }}'
      threshold: '{{ printf "%.4g" $values.threshold.Value }}'
- name: evalmon-canaries
  folder: evalmon tickets
  interval: 30s
  rules:
  - uid: LlmCanaryWorse-ticket
    title: LlmCanaryWorse
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: (max by(cluster,namespace,job,owner,service,label,old,new,environment)(last_over_time(evalmon_canary_verdict{verdict="worse"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,service,label,old,new,environment)(evalmon_canary_verdict{verdict="worse"})[10m:1m])) == 1
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: ((max by(cluster,namespace,job,owner,service,label,old,new,environment)(last_over_time(evalmon_canary_verdict{verdict="worse"}[2m])) or last_over_time(max by(cluster,namespace,job,owner,service,label,old,new,environment)(evalmon_canary_verdict{verdict="worse"})[10m:1m])) == 1) * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 2m
    keepFiringFor: 0s
    labels:
      severity: ticket
    annotations:
      summary: A new release is worse than the old one beside it.
      description: '{{ $labels.label }} {{ $labels.new }} is worse than {{ $labels.old }} for {{ with $labels.target }}target {{ . }}{{ end }}{{ with $labels.service }}service {{ . }}{{ end }}{{ with $labels.environment }} in {{ . }}{{ end }}{{ with $labels.kind }}the {{ . }} judge{{ end }}{{ with $labels.suite }}, suite {{ . }}{{ end }}{{ with $labels.task_class }}, class {{ . }}{{ end }}{{ with $labels.model }}, model {{ . }}{{ end }}{{ with $labels.tool }}, tool {{ . }}{{ end }}{{ with $labels.feedback }}, feedback {{ . }}{{ end }}.'
      value: '{{ printf "%.4g" $values.query.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/canary?service={{ urlquery (or $labels.service "") }}&label={{ urlquery (or $labels.label "") }}&old={{ urlquery (or $labels.old "") }}&new={{ urlquery (or $labels.new "") }}&environment={{ urlquery (or $labels.environment "") }}{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-overview?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/LlmCanaryWorse?service={{ urlquery (or $labels.service "") }}&label={{ urlquery (or $labels.label "") }}&old={{ urlquery (or $labels.old "") }}&new={{ urlquery (or $labels.new "") }}&environment={{ urlquery (or $labels.environment "") }}{{ else }}dashboards/runbooks/LlmCanaryWorse.md{{ end }}'
- name: evalmon-monthly-budgets
  folder: evalmon tickets
  interval: 1m
  rules:
  - uid: LlmMonthlyBudgetAtRisk-ticket
    title: LlmMonthlyBudgetAtRisk
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: (max by(cluster,namespace,job,owner,service)(last_over_time(evalmon_month_at_risk[2m])) or last_over_time(max by(cluster,namespace,job,owner,service)(evalmon_month_at_risk)[10m:1m])) == 1
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: ((max by(cluster,namespace,job,owner,service)(last_over_time(evalmon_month_at_risk[2m])) or last_over_time(max by(cluster,namespace,job,owner,service)(evalmon_month_at_risk)[10m:1m])) == 1) * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    keepFiringFor: 0s
    labels:
      severity: ticket
    annotations:
      summary: A service's spend is on course to pass its monthly budget.
      description: This month's spend for {{ with $labels.target }}target {{ . }}{{ end }}{{ with $labels.service }}service {{ . }}{{ end }}{{ with $labels.environment }} in {{ . }}{{ end }}{{ with $labels.kind }}the {{ . }} judge{{ end }}{{ with $labels.suite }}, suite {{ . }}{{ end }}{{ with $labels.task_class }}, class {{ . }}{{ end }}{{ with $labels.model }}, model {{ . }}{{ end }}{{ with $labels.tool }}, tool {{ . }}{{ end }}{{ with $labels.feedback }}, feedback {{ . }}{{ end }} has passed its budget, or will at its recent pace.
      value: '{{ printf "%.4g" $values.query.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/report?service={{ urlquery (or $labels.service "") }}{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-cost?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/LlmMonthlyBudgetAtRisk?service={{ urlquery (or $labels.service "") }}{{ else }}dashboards/runbooks/LlmMonthlyBudgetAtRisk.md{{ end }}'
- name: evalmon-health
  folder: evalmon tickets
  interval: 30s
  rules:
  - uid: EvalmonAbsent-ticket
    title: EvalmonAbsent
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: (max by(cluster,namespace,job)(last_over_time(evalmon_build_info[1d])) unless max by(cluster,namespace,job)(evalmon_build_info)) or absent_over_time(evalmon_build_info[1d])
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: ((max by(cluster,namespace,job)(last_over_time(evalmon_build_info[1d])) unless max by(cluster,namespace,job)(evalmon_build_info)) or absent_over_time(evalmon_build_info[1d])) * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 5m
    keepFiringFor: 0s
    labels:
      severity: ticket
    annotations:
      summary: evalmon is not being scraped, so nothing watches the LLM.
      description: 'No replica has reported for 5 minutes. Check that it runs, and Prometheus''s targets page. It serves its own runbooks: read dashboards/runbooks/EvalmonAbsent.md instead.'
      value: '{{ printf "%.4g" $values.query.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-health?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/EvalmonAbsent{{ else }}dashboards/runbooks/EvalmonAbsent.md{{ end }}'
  - uid: EvalmonNoLeader-ticket
    title: EvalmonNoLeader
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: max by(cluster,namespace,job)(evalmon_leader) == 0 unless on(cluster,namespace,job) max by(cluster,namespace,job)(max_over_time(evalmon_store_up[2m])) == 0
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: (max by(cluster,namespace,job)(evalmon_leader) == 0 unless on(cluster,namespace,job) max by(cluster,namespace,job)(max_over_time(evalmon_store_up[2m])) == 0) * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 3m
    keepFiringFor: 0s
    labels:
      severity: ticket
    annotations:
      summary: No replica leads, so nothing is probed or analysed.
      description: Replicas are running, but for 3 minutes none that is scraped has held the lease.
      value: '{{ printf "%.4g" $values.query.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-health?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/EvalmonNoLeader{{ else }}dashboards/runbooks/EvalmonNoLeader.md{{ end }}'
  - uid: EvalmonStoreDown-ticket
    title: EvalmonStoreDown
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: min by(cluster,namespace,job)(evalmon_store_up) == 0
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: (min by(cluster,namespace,job)(evalmon_store_up) == 0) * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 2m
    keepFiringFor: 0s
    labels:
      severity: ticket
    annotations:
      summary: evalmon cannot use its database.
      description: For 2 minutes a replica has been unable to read or write the store.
      value: '{{ printf "%.4g" $values.query.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-health?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/EvalmonStoreDown{{ else }}dashboards/runbooks/EvalmonStoreDown.md{{ end }}'
  - uid: EvalmonConfigReloadFailed-ticket
    title: EvalmonConfigReloadFailed
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: min by(cluster,namespace,job)(evalmon_config_last_reload_successful) == 0
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: (min by(cluster,namespace,job)(evalmon_config_last_reload_successful) == 0) * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 5m
    keepFiringFor: 0s
    labels:
      severity: ticket
    annotations:
      summary: The config on disk is invalid, and a restart would fail.
      description: The last good config is still in use. `evalmon check` names the file, line and key.
      value: '{{ printf "%.4g" $values.query.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-health?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/EvalmonConfigReloadFailed{{ else }}dashboards/runbooks/EvalmonConfigReloadFailed.md{{ end }}'
  - uid: EvalmonOtlpRefused-ticket
    title: EvalmonOtlpRefused
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: sum by(cluster,namespace,job,reason)((evalmon_otlp_refused_requests_total unless last_over_time(evalmon_otlp_refused_requests_total[1h] offset 30m)) or increase(evalmon_otlp_refused_requests_total[30m])) > 0
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: (sum by(cluster,namespace,job,reason)((evalmon_otlp_refused_requests_total unless last_over_time(evalmon_otlp_refused_requests_total[1h] offset 30m)) or increase(evalmon_otlp_refused_requests_total[30m])) > 0) * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    keepFiringFor: 0s
    labels:
      severity: ticket
    annotations:
      summary: evalmon is refusing spans, so live traffic may be undercounted.
      description: 'Requests refused as {{ $labels.reason }} in 30 minutes: {{ printf "%.0f" $values.query.Value }}.'
      value: '{{ printf "%.4g" $values.query.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-health?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/EvalmonOtlpRefused{{ else }}dashboards/runbooks/EvalmonOtlpRefused.md{{ end }}'
  - uid: EvalmonTaskFailing-ticket
    title: EvalmonTaskFailing
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: sum by(cluster,namespace,job,task)((evalmon_task_failures_total unless last_over_time(evalmon_task_failures_total[1h] offset 15m)) or increase(evalmon_task_failures_total[15m])) >= 3 or label_replace(sum by(cluster,namespace,job)((evalmon_timing_process_restarts_total unless last_over_time(evalmon_timing_process_restarts_total[1h] offset 15m)) or increase(evalmon_timing_process_restarts_total[15m])),"task","timing_process","","") >= 3
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: (sum by(cluster,namespace,job,task)((evalmon_task_failures_total unless last_over_time(evalmon_task_failures_total[1h] offset 15m)) or increase(evalmon_task_failures_total[15m])) >= 3 or label_replace(sum by(cluster,namespace,job)((evalmon_timing_process_restarts_total unless last_over_time(evalmon_timing_process_restarts_total[1h] offset 15m)) or increase(evalmon_timing_process_restarts_total[15m])),"task","timing_process","","") >= 3) * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    keepFiringFor: 0s
    labels:
      severity: ticket
    annotations:
      summary: A part of evalmon keeps failing.
      description: '{{ $labels.task }} has failed {{ printf "%.0f" $values.query.Value }} times in 15 minutes.'
      value: '{{ printf "%.4g" $values.query.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-health?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/EvalmonTaskFailing{{ else }}dashboards/runbooks/EvalmonTaskFailing.md{{ end }}'
  - uid: EvalmonBlind-ticket
    title: EvalmonBlind
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: (label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_blind[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_blind)[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1 or label_replace(label_replace((max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_recurring{state="blind"}[2m])) or last_over_time(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(evalmon_signal_recurring{state="blind"})[10m:1m])),"service","","target",".+"),"service","","kind",".+") == 1) unless on(cluster,namespace,job) max by(cluster,namespace,job)(max_over_time(evalmon_store_up[2m])) == 0
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_breached{signal!=""}[15m])),"service","","target",".+"),"service","","kind",".+") * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: value
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: value
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_value{signal!=""}[2m]) or last_over_time(evalmon_signal_breached{signal!=""}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: lower
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: lower
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_lower{signal!=""}[2m]) or last_over_time(evalmon_signal_breached{signal!=""}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: upper
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: upper
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_upper{signal!=""}[2m]) or last_over_time(evalmon_signal_breached{signal!=""}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: count
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: count
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_samples{signal!=""}[2m]) or last_over_time(evalmon_signal_breached{signal!=""}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: baseline
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: baseline
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_baseline{signal!=""}[2m]) or last_over_time(evalmon_signal_breached{signal!=""}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: threshold
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: threshold
        expr: label_replace(label_replace(max by(cluster,namespace,job,signal,owner,suite,target,service,environment,task_class,model,tool,feedback,kind)(last_over_time(evalmon_signal_threshold{signal!=""}[2m]) or last_over_time(evalmon_signal_breached{signal!=""}[15m]) * NaN),"service","","target",".+"),"service","","kind",".+") or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 5m
    keepFiringFor: 0s
    labels:
      severity: ticket
    annotations:
      summary: Something that should be measured is not.
      description: '{{ $labels.signal }} has no data for {{ with $labels.target }}target {{ . }}{{ end }}{{ with $labels.service }}service {{ . }}{{ end }}{{ with $labels.environment }} in {{ . }}{{ end }}{{ with $labels.kind }}the {{ . }} judge{{ end }}{{ with $labels.suite }}, suite {{ . }}{{ end }}{{ with $labels.task_class }}, class {{ . }}{{ end }}{{ with $labels.model }}, model {{ . }}{{ end }}{{ with $labels.tool }}, tool {{ . }}{{ end }}{{ with $labels.feedback }}, feedback {{ . }}{{ end }}. Its evidence page says why.'
      value: '{{ printf "%.4g" $values.value.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/signal?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-health?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/EvalmonBlind?signal={{ urlquery $labels.signal }}{{ with $labels.suite }}&suite={{ urlquery . }}{{ end }}{{ with $labels.target }}&target={{ urlquery . }}{{ end }}{{ with $labels.service }}&service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&environment={{ urlquery . }}{{ end }}{{ with $labels.task_class }}&task_class={{ urlquery . }}{{ end }}{{ with $labels.model }}&model={{ urlquery . }}{{ end }}{{ with $labels.tool }}&tool={{ urlquery . }}{{ end }}{{ with $labels.feedback }}&feedback={{ urlquery . }}{{ end }}{{ with $labels.kind }}&kind={{ urlquery . }}{{ end }}{{ else }}dashboards/runbooks/EvalmonBlind.md{{ end }}'
      interval: '{{ printf "%.4g" $values.lower.Value }} to {{ printf "%.4g" $values.upper.Value }}'
      count: '{{ printf "%.0f" $values.count.Value }}'
      baseline: '{{ printf "%.4g" $values.baseline.Value }}'
      threshold: '{{ printf "%.4g" $values.threshold.Value }}'
  - uid: EvalmonJudgeDown-ticket
    title: EvalmonJudgeDown
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: (min by(cluster,namespace,job)(last_over_time(evalmon_judge_up[2m])) or last_over_time(min by(cluster,namespace,job)(evalmon_judge_up)[10m:1m])) == 0
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: ((min by(cluster,namespace,job)(last_over_time(evalmon_judge_up[2m])) or last_over_time(min by(cluster,namespace,job)(evalmon_judge_up)[10m:1m])) == 0) * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 3m
    keepFiringFor: 0s
    labels:
      severity: ticket
    annotations:
      summary: The judge cannot be used, so quality is not measured.
      description: Its key, parameters or price stop all judging. `evalmon status` says which.
      value: '{{ printf "%.4g" $values.query.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-health?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/EvalmonJudgeDown{{ else }}dashboards/runbooks/EvalmonJudgeDown.md{{ end }}'
  - uid: EvalmonBudgetExhausted-ticket
    title: EvalmonBudgetExhausted
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: (max by(cluster,namespace,job,budget)(last_over_time(evalmon_budget_exhausted[2m])) or last_over_time(max by(cluster,namespace,job,budget)(evalmon_budget_exhausted)[10m:1m])) == 1
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: ((max by(cluster,namespace,job,budget)(last_over_time(evalmon_budget_exhausted[2m])) or last_over_time(max by(cluster,namespace,job,budget)(evalmon_budget_exhausted)[10m:1m])) == 1) * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    keepFiringFor: 0s
    labels:
      severity: ticket
    annotations:
      summary: A daily cap has stopped evalmon's calls.
      description: The {{ $labels.budget }} budget is spent until 00:00 UTC.
      value: '{{ printf "%.4g" $values.query.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-health?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/EvalmonBudgetExhausted{{ else }}dashboards/runbooks/EvalmonBudgetExhausted.md{{ end }}'
  - uid: EvalmonRoundsMissed-ticket
    title: EvalmonRoundsMissed
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: sum by(cluster,namespace,job,suite,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_rounds_missed_total[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_rounds_missed_total[10m] offset 3h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_rounds_missed_total[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_rounds_missed_total[3h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_rounds_missed_total[3h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[3h])))) > 0.1 * sum by(cluster,namespace,job,suite,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_rounds_total[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_rounds_total[10m] offset 3h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_rounds_total[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_rounds_total[3h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_rounds_total[3h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[3h]))))
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: (sum by(cluster,namespace,job,suite,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_rounds_missed_total[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_rounds_missed_total[10m] offset 3h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_rounds_missed_total[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_rounds_missed_total[3h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_rounds_missed_total[3h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[3h])))) > 0.1 * sum by(cluster,namespace,job,suite,target)(max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_rounds_total[10m])) - max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_rounds_total[10m] offset 3h)) >= 0 or max without(instance,pod,node,container,endpoint)(last_over_time(evalmon_probe_rounds_total[10m])) - min without(instance,pod,node,container,endpoint)(min_over_time(evalmon_probe_rounds_total[3h])) *(sum without(instance,pod,node,container,endpoint)(count_over_time(evalmon_probe_rounds_total[3h])) >= bool on(cluster,namespace,job) group_left() sum by(cluster,namespace,job)(sum_over_time(evalmon_leader[3h]))))) * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    keepFiringFor: 0s
    labels:
      severity: ticket
    annotations:
      summary: Scheduled probes are not being sent.
      description: In 3 hours, {{ printf "%.0f" $values.query.Value }} rounds were missed for {{ with $labels.target }}target {{ . }}{{ end }}{{ with $labels.service }}service {{ . }}{{ end }}{{ with $labels.environment }} in {{ . }}{{ end }}{{ with $labels.kind }}the {{ . }} judge{{ end }}{{ with $labels.suite }}, suite {{ . }}{{ end }}{{ with $labels.task_class }}, class {{ . }}{{ end }}{{ with $labels.model }}, model {{ . }}{{ end }}{{ with $labels.tool }}, tool {{ . }}{{ end }}{{ with $labels.feedback }}, feedback {{ . }}{{ end }}.
      value: '{{ printf "%.4g" $values.query.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-health?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/EvalmonRoundsMissed{{ else }}dashboards/runbooks/EvalmonRoundsMissed.md{{ end }}'
  - uid: EvalmonBacklog-ticket
    title: EvalmonBacklog
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: (max by(cluster,namespace,job)(last_over_time(evalmon_otlp_backlog_seconds[2m])) or last_over_time(max by(cluster,namespace,job)(evalmon_otlp_backlog_seconds)[10m:1m])) > 11 * 60 unless on(cluster,namespace,job) max by(cluster,namespace,job)(max_over_time(evalmon_store_up[2m])) == 0
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: ((max by(cluster,namespace,job)(last_over_time(evalmon_otlp_backlog_seconds[2m])) or last_over_time(max by(cluster,namespace,job)(evalmon_otlp_backlog_seconds)[10m:1m])) > 11 * 60 unless on(cluster,namespace,job) max by(cluster,namespace,job)(max_over_time(evalmon_store_up[2m])) == 0) * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 3m
    keepFiringFor: 0s
    labels:
      severity: ticket
    annotations:
      summary: Spans are received but not counted.
      description: The oldest has waited {{ humanizeDuration $values.query.Value }}.
      value: '{{ printf "%.4g" $values.query.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-health?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/EvalmonBacklog{{ else }}dashboards/runbooks/EvalmonBacklog.md{{ end }}'
  - uid: LlmModelRetiring-ticket
    title: LlmModelRetiring
    condition: firing
    data:
    - refId: query
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: query
        expr: ((max by(cluster,namespace,job,model)(last_over_time(evalmon_model_retirement_timestamp_seconds[2m])) or last_over_time(max by(cluster,namespace,job,model)(evalmon_model_retirement_timestamp_seconds)[10m:1m])) - time()) / 86400 < 30
        instant: true
        range: false
    - refId: links
      datasourceUid: prometheus
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: links
        expr: (((max by(cluster,namespace,job,model)(last_over_time(evalmon_model_retirement_timestamp_seconds[2m])) or last_over_time(max by(cluster,namespace,job,model)(evalmon_model_retirement_timestamp_seconds)[10m:1m])) - time()) / 86400 < 30) * on(cluster,namespace,job) group_left(url,grafana_url) topk by(cluster,namespace,job)(1,evalmon_build_info or on(cluster,namespace,job) last_over_time(evalmon_build_info[1d])) or on() vector(NaN)
        instant: true
        range: false
    - refId: found
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: found
        type: math
        expression: is_number($query) || is_nan($query) || is_inf($query)
    - refId: firing
      datasourceUid: __expr__
      relativeTimeRange:
        from: 600
        to: 0
      model:
        refId: firing
        type: threshold
        expression: found
        conditions:
        - evaluator:
            type: gt
            params:
            - 0
    noDataState: OK
    execErrState: Error
    for: 0s
    keepFiringFor: 0s
    labels:
      severity: ticket
    annotations:
      summary: A model in use retires within 30 days.
      description: '{{ $labels.model }} has {{ printf "%.0f" $values.query.Value }} days left.'
      value: '{{ printf "%.4g" $values.query.Value }}'
      evidence_url: '{{ with $values.links }}{{ .Labels.url }}/{{ end }}'
      dashboard_url: '{{ with $values.links }}{{ with .Labels.grafana_url }}{{ . }}/d/evalmon-health?from=now-24h{{ with $labels.service }}&var-service={{ urlquery . }}{{ end }}{{ with $labels.environment }}&var-environment={{ urlquery . }}{{ end }}{{ with $labels.target }}&var-target={{ urlquery . }}{{ end }}{{ else }}{{ .Labels.url }}/{{ end }}{{ end }}'
      runbook_url: '{{ with $values.links }}{{ .Labels.url }}/runbooks/LlmModelRetiring{{ else }}dashboards/runbooks/LlmModelRetiring.md{{ end }}'
