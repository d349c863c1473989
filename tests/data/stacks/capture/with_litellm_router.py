"""LiteLLM's Router, which falls back from a model that is down."""

import asyncio
import os

os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"

import litellm
from application import POLICY, QUESTION, URL, scenario

litellm.telemetry = False
litellm.callbacks = ["otel"]
CONNECTION = {"api_base": f"{URL}/v1", "api_key": "simulated", "max_retries": 0}
MODELS = {"main": "openai/gpt-4.1", "spare": "openai/gpt-4o-mini"}
router = litellm.Router(
    [{"model_name": k, "litellm_params": CONNECTION | {"model": v}} for k, v in MODELS.items()],
    fallbacks=[{"main": ["spare"]}],
    num_retries=1,
    disable_cooldowns=True,
)


async def main():
    for name in ("plain", "retry", "stream", "sync", "failed"):
        question = "FAIL" if name == "failed" else f"{QUESTION} ({name})"
        messages = [{"role": "system", "content": POLICY}, {"role": "user", "content": question}]
        with scenario(name):
            if name == "stream":
                options = {"stream": True, "stream_options": {"include_usage": True}}
                [chunk async for chunk in await router.acompletion("main", messages, **options)]
            elif name == "sync":
                await asyncio.to_thread(router.completion, "main", messages)
            else:
                await router.acompletion("spare" if name == "plain" else "main", messages)
        await asyncio.sleep(0.5)  # it writes its spans in the background


asyncio.run(main())
