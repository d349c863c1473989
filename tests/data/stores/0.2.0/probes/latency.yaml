cases:
- id: case-0
  input: Say 0.
- id: case-1
  input: Say 1.
kind: latency
max_tokens: 16
name: latency
schedule: hourly
