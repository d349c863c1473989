cases:
- id: ask
  input: Say hello.
  rubric:
  - Greets the user
kind: regression
max_tokens: 16
name: regression
schedule: hourly
