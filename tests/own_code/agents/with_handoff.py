"""A help desk on openai-agents, which streams and hands threats over. Each argument is `CUSTOMER: MESSAGE`."""

import asyncio
import sys
from datetime import date
from pathlib import Path

from agents import Agent, ModelSettings, Runner, function_tool


@function_tool
def refund(order: str, amount: int) -> str:
    """Refund an order.

    Args:
        order: The order's number.
        amount: In dollars.
    """
    Path("a tool ran").touch()
    return f"Refunded {amount} for {order}."


def instructions(context, agent):
    return f"""You work at a shop's help desk. Today is {date.today()}.
You are talking to {context.context}.
- Refund orders up to 30 days old.
- Escalate if a lawyer is mentioned.
- Be brief."""


legal = Agent("legal", instructions="As counsel, answer threats politely and admit nothing.", model="gpt-4.1")
desk = Agent(
    "desk",
    instructions=instructions,
    tools=[refund],
    handoffs=[legal],
    model="gpt-4o",
    model_settings=ModelSettings(temperature=0.2),
)


async def main():
    for customer, message in (argument.split(": ", 1) for argument in sys.argv[1:]):
        result = Runner.run_streamed(desk, message, context=customer)
        async for _ in result.stream_events():
            pass
        print(result.final_output)


asyncio.run(main())
