budget:
  judge_usd_per_day: 1000000
judge:
  api: anthropic
  model: claude-sonnet-4-6
suites:
- probes
targets:
  prod:
    api: anthropic
    model: claude-sonnet-4-6
traffic:
  report_labels:
    tenant:
    - tenant
  sample_rate: 1
  settle: 1s
