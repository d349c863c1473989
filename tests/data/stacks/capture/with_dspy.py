"""DSPy under OpenInference, on its default API for OpenAI, which is Responses."""

import os

os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"

import dspy
from application import POLICY, SCENARIOS, URL, broken, lookup, scenario
from openinference.instrumentation.dspy import DSPyInstrumentor

DSPyInstrumentor().instrument()
dspy.configure(lm=dspy.LM("openai/gpt-4o-mini", api_base=f"{URL}/v1", num_retries=1))
signature = dspy.Signature("question -> answer", POLICY)
for name, question in SCENARIOS.items():
    program = dspy.Predict(signature)
    with scenario(name):
        if name == "stream":
            stream = dspy.streamify(program, async_streaming=False)
            list(stream(question=question, config={"cache": False}))
        elif "USE:" in question:
            dspy.ReAct(signature, tools=[lookup, broken])(question=question)
        else:
            program(question=question)
        if name == "plain":  # DSPy's own cache answers this one, and nothing is billed
            program(question=question)
