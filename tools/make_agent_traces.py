"""Makes the files in tests/logs/samples that agent frameworks write, of the conversation that make_traces.py has.

    python -m venv /tmp/agents
    /tmp/agents/bin/pip install langchain langchain-openai langchain-anthropic langsmith langfuse openai-agents boto3 \
        openinference-instrumentation-openai-agents opentelemetry-exporter-otlp-json-common
    npm install --prefix /tmp/agents ai@5 @ai-sdk/openai@2 @opentelemetry/sdk-trace-base @opentelemetry/otlp-transformer
    PYTHONPATH=src:tests /tmp/agents/bin/python tools/make_agent_traces.py /tmp/agents

The model is the tests' provider on loopback, and no tracer sends anything anywhere.
"""

import json
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import agents
import boto3
import openai
from langchain_anthropic import ChatAnthropic
from langchain_core.messages import HumanMessage, SystemMessage, ToolMessage
from langchain_core.tracers import LangChainTracer
from langchain_openai import ChatOpenAI
from langfuse import Langfuse
from langfuse.langchain import CallbackHandler
from langsmith import tracing_context
from langsmith._internal._serde import dumps_json
from langsmith.wrappers import wrap_openai
from openinference.instrumentation.openai_agents import OpenAIAgentsInstrumentor
from opentelemetry.exporter.otlp.json.common.trace_encoder import encode_spans
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from support.conversation import ANSWER, POLICY, QUESTION, RESULT, TOOL
from support.provider import Provider, Raw
from support.wire import Responses, Say

SAMPLES = Path(__file__).parent.parent / "tests" / "logs" / "samples"
FUNCTION = TOOL["function"]
RUN_KEYS = ("id", "name", "run_type", "start_time", "end_time", "trace_id", "parent_run_id", "error")

VERCEL = """
import { generateText, jsonSchema, stepCountIs, tool } from 'ai';
import { createOpenAI } from '@ai-sdk/openai';
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { JsonTraceSerializer } from '@opentelemetry/otlp-transformer';
const [baseURL, system, prompt, result, { name, description, parameters }] = JSON.parse(process.argv[1]);
const spans = new InMemorySpanExporter();
const tracer = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(spans)] }).getTracer('ai');
await generateText({
  model: createOpenAI({ baseURL, apiKey: 'none' }).chat('house'),
  system, prompt, temperature: 0.5, stopWhen: stepCountIs(2),
  tools: { [name]: tool({ description, inputSchema: jsonSchema(parameters), execute: async () => result }) },
  experimental_telemetry: { isEnabled: true, tracer },
});
console.log(new TextDecoder().decode(JsonTraceSerializer.serializeRequest(spans.getFinishedSpans())));
"""


def clerk(call):
    answered = json.dumps(RESULT) in json.dumps(call.body)
    say = Say(ANSWER) if answered else Say("One moment.", tool="find_order", arguments={"order": 7})
    if "input" not in call.body:
        return say
    # The Responses API repeats these, and a tracer may take them from there.
    echo = {key: call.body.get(key) for key in ("instructions", "tools", "temperature")}
    return Raw(200, Responses.reply([say], (100, 20), "house") | echo)


def save(name, records):
    (SAMPLES / name).write_bytes(b"".join(dumps_json(record) + b"\n" for record in records))


def chat_models(url):
    keys = {"model": "house", "api_key": "none", "temperature": 0.5}
    return {
        "chat": ChatOpenAI(base_url=f"{url}/v1", **keys),
        "responses": ChatOpenAI(base_url=f"{url}/v1", use_responses_api=True, **keys),
        "anthropic": ChatAnthropic(base_url=url, default_headers={"x-api-key": "none"}, **keys),
    }


def with_langchain(model, callback):
    model, config = model.bind_tools([TOOL]), {"callbacks": [callback]}
    messages = [SystemMessage(POLICY), HumanMessage(QUESTION)]
    reply = model.invoke(messages, config)
    result = ToolMessage(RESULT, tool_call_id=reply.tool_calls[0]["id"], name="find_order")
    model.invoke([*messages, reply, result], config)


def runs_of(client):
    """What a LangSmith client was given at the start and the end of each, without what it says of this machine."""
    for start, end in zip(client.create_run.call_args_list, client.update_run.call_args_list, strict=True):
        run = start.kwargs | {key: end.kwargs[key] for key in ("outputs", "end_time")}
        extra = {key: run["extra"].get(key) for key in ("invocation_params", "metadata")}
        yield {key: run.get(key) for key in (*RUN_KEYS, "inputs", "outputs")} | {"extra": extra}


def langsmith_runs(url):
    for name, model in chat_models(url).items():
        with_langchain(model, LangChainTracer(client=(sent := Mock())))
        save(f"langsmith-{name}.jsonl", runs_of(sent))
    client, sent = wrap_openai(openai.OpenAI(base_url=f"{url}/v1", api_key="none")), Mock()
    keys = {"model": "house", "tools": [TOOL], "temperature": 0.5}
    messages = [{"role": "system", "content": POLICY}, {"role": "user", "content": QUESTION}]
    with tracing_context(enabled=True, client=sent):
        reply = client.chat.completions.create(messages=messages, **keys).choices[0].message
        result = {"role": "tool", "tool_call_id": reply.tool_calls[0].id, "content": RESULT}
        client.chat.completions.create(
            messages=[*messages, reply.model_dump(exclude_none=True), result], **keys
        )
    save("langsmith-wrapped.jsonl", runs_of(sent))


def langfuse_generations(url):
    """Its server makes an observation of each span, by the attributes that are named here."""
    spans = InMemorySpanExporter()
    client = Langfuse(
        public_key="none",
        secret_key="none",
        base_url=url,
        span_exporter=spans,
        tracer_provider=TracerProvider(),
    )
    names = {"type": "type", "input": "input", "output": "output", "model": "model.name"}
    names["modelParameters"] = "model.parameters"
    for name, model in chat_models(url).items():
        with_langchain(model, CallbackHandler())
        client.flush()
        observations = [
            {
                "id": f"o{number}",
                "traceId": "t",
                "startTime": span.start_time / 1e9,
                "endTime": span.end_time / 1e9,
            }
            | {
                key: span.attributes.get(f"langfuse.observation.{attribute}")
                for key, attribute in names.items()
            }
            for number, span in enumerate(spans.get_finished_spans())
        ]
        save(f"langfuse-langchain-{name}.jsonl", observations)
        spans.clear()


def openai_agents(url):
    async def find_order(context, arguments):
        return RESULT

    spans, provider = InMemorySpanExporter(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(spans))
    agents.set_trace_processors([])
    OpenAIAgentsInstrumentor().instrument(tracer_provider=provider, skip_dep_check=True)
    tool = agents.FunctionTool(
        FUNCTION["name"],
        FUNCTION["description"],
        FUNCTION["parameters"],
        find_order,
        strict_json_schema=False,
    )
    client = openai.AsyncOpenAI(base_url=f"{url}/v1", api_key="none")
    for name, model in {
        "responses": agents.OpenAIResponsesModel,
        "chat": agents.OpenAIChatCompletionsModel,
    }.items():
        settings = agents.ModelSettings(temperature=0.5)
        agent = agents.Agent(
            "clerk", instructions=POLICY, tools=[tool], model=model("house", client), model_settings=settings
        )
        agents.Runner.run_sync(agent, QUESTION)
        (SAMPLES / f"otel-agents-{name}.json").write_text(
            encode_spans(spans.get_finished_spans()).to_json() + "\n"
        )
        spans.clear()


def bedrock(url):
    keys = {"aws_access_key_id": "none", "aws_secret_access_key": "none"}
    client = boto3.client("bedrock-runtime", "us-east-1", endpoint_url=url, **keys)
    tool = {key: FUNCTION[key] for key in ("name", "description")} | {
        "inputSchema": {"json": FUNCTION["parameters"]}
    }
    first = {
        "modelId": "house",
        "system": [{"text": POLICY}],
        "messages": [{"role": "user", "content": [{"text": QUESTION}]}],
        "toolConfig": {"tools": [{"toolSpec": tool}]},
        "inferenceConfig": {"temperature": 0.5},
    }
    reply = (response := client.converse(**first))["output"]["message"]
    result = {"toolUseId": reply["content"][-1]["toolUse"]["toolUseId"], "content": [{"text": RESULT}]}
    second = first | {
        "messages": [*first["messages"], reply, {"role": "user", "content": [{"toolResult": result}]}]
    }
    pairs = [(first, response), (second, client.converse(**second))]
    save("calls-boto3.jsonl", [{"request": request, "response": response} for request, response in pairs])


def vercel(url):
    given = json.dumps([f"{url}/v1", POLICY, QUESTION, RESULT, FUNCTION])
    command = ["node", "--input-type=module", "--eval", VERCEL, given]
    (SAMPLES / "otel-vercel.json").write_bytes(subprocess.check_output(command, cwd=sys.argv[1]))


if __name__ == "__main__":
    with Provider(clerk) as provider:
        for make in (vercel, bedrock, langsmith_runs, openai_agents, langfuse_generations):
            make(provider.url)
