"""Makes the files in tests/logs/samples: one short conversation, as each tracing library writes it.

    python -m venv /tmp/traces
    /tmp/traces/bin/pip install inspect-ai openai opentelemetry-sdk opentelemetry-exporter-otlp-json-common \
        opentelemetry-instrumentation-openai-v2 openinference-instrumentation-openai \
        'opentelemetry-instrumentation-openai<0.50' opentelemetry-util-genai==0.4b0
    PYTHONPATH=src:tests /tmp/traces/bin/python tools/make_traces.py

The model is the tests' provider on loopback. The conversation is the one in tests/support/conversation.py.
"""

import os
import shutil
import tempfile
from pathlib import Path

import inspect_ai
import openai
from inspect_ai.dataset import Sample
from inspect_ai.solver import generate, system_message, use_tools
from inspect_ai.tool import ToolDef, ToolParams
from openinference.instrumentation.openai import OpenAIInstrumentor as OpenInference
from opentelemetry.exporter.otlp.json.common.trace_encoder import encode_spans
from opentelemetry.instrumentation.openai import OpenAIInstrumentor as OpenLLMetry
from opentelemetry.instrumentation.openai_v2 import OpenAIInstrumentor as GenAI
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from support.conversation import ANSWER, POLICY, QUESTION, RESULT, TOOL
from support.provider import Provider
from support.wire import Say

SAMPLES = Path(__file__).parent.parent / "tests" / "logs" / "samples"
TRACERS = {
    "otel-parts": [GenAI],
    "otel-numbered": [OpenLLMetry],
    "otel-openinference": [OpenInference],
    "otel-two-layers": [OpenLLMetry, OpenInference],
}


def clerk(call):
    if call.body["messages"][-1]["role"] == "tool":
        return ANSWER
    return Say(tool="find_order", arguments={"order": 7})


def converse(url):
    client = openai.OpenAI(base_url=url, api_key="none")
    messages = [{"role": "system", "content": POLICY}, {"role": "user", "content": QUESTION}]
    reply = client.chat.completions.create(model="house", messages=messages, tools=[TOOL]).choices[0].message
    result = {"role": "tool", "tool_call_id": reply.tool_calls[0].id, "content": RESULT}
    messages += [reply.model_dump(exclude_none=True), result]
    client.chat.completions.create(model="house", messages=messages, tools=[TOOL])


def trace(name, layers, url):
    spans, provider = InMemorySpanExporter(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(spans))
    for layer in layers:
        layer().instrument(tracer_provider=provider, skip_dep_check=True)
    with provider.get_tracer("clerk").start_as_current_span("ticket"):
        converse(url)
    for layer in reversed(layers):
        layer().uninstrument()
    (SAMPLES / f"{name}.json").write_text(encode_spans(spans.get_finished_spans()).to_json() + "\n")


def evaluate(log_format, url):
    async def find_order(order: int):
        return RESULT

    function = TOOL["function"]
    tool = ToolDef(
        find_order, function["name"], function["description"], ToolParams(**function["parameters"])
    )
    solver = [system_message(POLICY), use_tools(tool), generate()]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        [log] = inspect_ai.eval(
            inspect_ai.Task([Sample(QUESTION, target="late")], solver=solver, name="clerk"),
            model="openai-api/loopback/house",
            model_base_url=url,
            log_dir="logs",
            log_format=log_format,
            display="none",
        )
        assert log.status == "success", log.error
        shutil.copy(log.location, SAMPLES / f"inspect.{log_format}")


if __name__ == "__main__":
    os.environ |= {
        "LOOPBACK_API_KEY": "none",
        "OTEL_SEMCONV_STABILITY_OPT_IN": "gen_ai_latest_experimental",
        "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT": "SPAN_ONLY",
    }
    SAMPLES.mkdir(exist_ok=True)
    with Provider(clerk) as provider:
        for log_format in ("json", "eval"):
            evaluate(log_format, f"{provider.url}/v1")
        for name, layers in TRACERS.items():
            trace(name, layers, f"{provider.url}/v1")
