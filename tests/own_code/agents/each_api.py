"""Asks another agent through each SDK and API, whole and as a stream, and then asks with all that it was told."""

from anthropic import Anthropic
from google import genai
from openai import OpenAI

openai, anthropic, gemini = OpenAI(), Anthropic(), genai.Client()
asked = {"model": "m", "messages": [{"role": "user", "content": "Hello"}]}
with (
    openai.chat.completions.stream(**asked) as chat,
    openai.responses.stream(model="m", input="Hello") as responses,
    anthropic.messages.stream(**asked, max_tokens=9) as messages,
):
    told = [
        chat.get_final_completion().choices[0].message.content,
        responses.get_final_response().output_text,
        messages.get_final_text(),
    ]
told += [
    openai.chat.completions.create(**asked).choices[0].message.content,
    openai.responses.create(model="m", input="Hello").output_text,
    anthropic.messages.create(**asked, max_tokens=9).content[0].text,
    gemini.models.generate_content(model="m", contents="Hello").text,
    *(chunk.text for chunk in gemini.models.generate_content_stream(model="m", contents="Hello")),
]
config = {"system_instruction": f"They said {' '.join(told)}", "temperature": 0.5}
gemini.models.generate_content(model="gemini-2.5-flash", contents="Hello", config=config)
