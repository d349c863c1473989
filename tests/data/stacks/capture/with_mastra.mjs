// A Mastra agent, with Mastra's own OTLP exporter. It has no span of the application's.
import { createRequire } from "node:module";
import { dirname } from "node:path";

Object.assign(process.env, {
  MASTRA_TELEMETRY_DISABLED: "1",
  MASTRA_OFFLINE: "true",
  MASTRA_AUTO_REFRESH_PRICING: "false",
  MASTRA_AUTO_REFRESH_PROVIDERS: "false",
});

// The libraries are beside the node that runs this, and not beside this file.
const require = createRequire(dirname(process.execPath));
const { createOpenAI } = require("@ai-sdk/openai");
const { Agent } = require("@mastra/core/agent");
const { Mastra } = require("@mastra/core/mastra");
const { createTool } = require("@mastra/core/tools");
const { Observability } = require("@mastra/observability");
const { OtelExporter } = require("@mastra/otel-exporter");
const { z } = require("zod");

const QUESTION = "What is the return window?";
const SCENARIOS = {
  plain: QUESTION,
  stream: QUESTION,
  agent: "Where is my order? USE:lookup",
  toolfail: "Refund me USE:broken",
  retry: `${QUESTION} RETRY`,
  failed: "FAIL",
};
const inputSchema = z.object({ order: z.string() });
const tool = (id, execute) => createTool({ id, description: id, inputSchema, execute });
const shop = new Agent({
  id: "shop",
  name: "shop",
  instructions: "POLICY: returns within 30 days.",
  model: createOpenAI({ baseURL: process.env.OPENAI_BASE_URL })("gpt-4o-mini"),
  maxRetries: 1,
  tools: {
    lookup: tool("lookup", async () => "TOOLRESULT: order LH-1 shipped"),
    broken: tool("broken", async () => Promise.reject(new Error("db down"))),
  },
});
const endpoint = `${process.env.OTEL_EXPORTER_OTLP_ENDPOINT}/v1/traces`;
const exporter = new OtelExporter({ provider: { custom: { endpoint, protocol: "http/protobuf" } } });
const otel = { serviceName: process.env.OTEL_SERVICE_NAME, exporters: [exporter] };
const mastra = new Mastra({
  agents: { shop },
  observability: new Observability({ configs: { otel } }),
});

for (const [name, question] of Object.entries(SCENARIOS)) {
  const agent = mastra.getAgent("shop");
  const options = { tracingOptions: { metadata: { task_class: name } } };
  try {
    if (name === "stream") await (await agent.stream(question, options)).text;
    else await agent.generate(question, options);
  } catch (error) {
    console.error(`${name}: ${error}`);
  }
}
await new Promise((resolve) => setTimeout(resolve, 1000));
await mastra.shutdown();
