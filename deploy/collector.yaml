# An OpenTelemetry Collector that copies your existing traces to evalmon. Add the `evalmon`
# exporter and pipelines to your own config, or run this one with these variables set:
#
#   TRACES_BACKEND_URL   where your traces go today, over OTLP/HTTP
#   EVALMON_OTLP_URL     such as http://evalmon.evalmon.svc:4318
#   EVALMON_OTLP_TOKEN   as evalmon has it
#   LISTEN_HOST          default 127.0.0.1; in Kubernetes, the pod's address
#
# Before version 0.144, the exporter `otlp_http` was called `otlphttp`.
receivers:
  otlp:
    protocols:
      grpc:
        endpoint: ${env:LISTEN_HOST:-127.0.0.1}:4317
      http:
        endpoint: ${env:LISTEN_HOST:-127.0.0.1}:4318

processors:
  batch: {}
  # Spans that carry prompts are large, so the size of a request needs a bound.
  batch/evalmon: {send_batch_size: 256, send_batch_max_size: 512, timeout: 1s}

exporters:
  otlp_http/backend:
    endpoint: ${env:TRACES_BACKEND_URL}
  otlp_http/evalmon:
    endpoint: ${env:EVALMON_OTLP_URL}
    headers:
      Authorization: Bearer ${env:EVALMON_OTLP_TOKEN}
    # This outlasts a restart or a failover, and stays inside `traffic.remember`, for which evalmon
    # recognises a batch that is sent again.
    retry_on_failure: {initial_interval: 1s, max_interval: 5s, max_elapsed_time: 5m}
    sending_queue: {queue_size: 200}

service:
  pipelines:
    traces:
      receivers: [otlp]
      processors: [batch]
      exporters: [otlp_http/backend]
    # Keep samplers and filters out of these two. evalmon counts every call, and finds a call's
    # documents and task in the other spans of its trace.
    traces/evalmon:
      receivers: [otlp]
      processors: [batch/evalmon]
      exporters: [otlp_http/evalmon]
    # Some instrumentations send a call's messages as log events.
    logs/evalmon:
      receivers: [otlp]
      processors: [batch/evalmon]
      exporters: [otlp_http/evalmon]
