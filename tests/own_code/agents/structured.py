"""A help desk on pydantic-ai and Anthropic's SDK, with a structured answer. Each argument is `CUSTOMER: MESSAGE`."""

import sys
from datetime import date
from pathlib import Path

from pydantic import BaseModel
from pydantic_ai import Agent, RunContext


class Answer(BaseModel):
    message: str
    escalate: bool


agent = Agent("anthropic:claude-sonnet-4-5", output_type=Answer, deps_type=str)


@agent.instructions
def instructions(context: RunContext[str]) -> str:
    return f"""You work at a shop's help desk. Today is {date.today():%A, %B %d, %Y}.
You are talking to {context.deps}.
- Refund orders up to 30 days old.
- Escalate if a lawyer is mentioned.
- Be brief."""


@agent.tool_plain
def refund(order: str, amount: int) -> str:
    """Refund an order.

    Args:
        order: The order's number.
        amount: In dollars.
    """
    Path("a tool ran").touch()
    return f"Refunded {amount} for {order}."


for customer, message in (argument.split(": ", 1) for argument in sys.argv[1:]):
    print(agent.run_sync(message, deps=customer).output)
