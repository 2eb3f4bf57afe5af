"""One short conversation in OpenAI's chat form. Every dialect and container must give it back."""

POLICY = (
    "You are the clerk of a small shop. Look an order up before you say anything of it.\n"
    "Refund nothing that came more than 30 days ago."
)
QUESTION = "Can I have a refund for order 7?"
RESULT = '{"days": 45}'
ANSWER = "I am sorry, it is too late."
TOOL = {
    "type": "function",
    "function": {
        "name": "find_order",
        "description": "Look an order up.",
        "parameters": {
            "type": "object",
            "properties": {"order": {"type": "integer", "description": "Its number."}},
            "required": ["order"],
            "additionalProperties": False,
        },
    },
}
