"""Microsoft Agent Framework. It follows the official conventions, with settings of its own."""

from monitor.ingest.dialects import otel_genai

DIALECT = otel_genai.DIALECT._replace(
    name="agent-framework",
    scopes=("agent_framework",),
    advice="set ENABLE_SENSITIVE_DATA=true",
    context_advice='give the agent default_options={"store": False}, so that each call has its '
    "earlier turns",
)
