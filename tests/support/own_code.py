"""The help desk as a program with no SDK, and its log. Each run leaves a line in the file `runs`."""

import shlex
import sys

from support.desk import POLICY, TICKETS, TOOLS, logged

HEAD = "Today is {today}. The customer is {name}.\nSession {session}\n"
AGENT = f'''
import datetime, json, os, pathlib, sys, urllib.request, uuid

def ask(system, **keys):
    messages = [{{"role": "system", "content": system}}, {{"role": "user", "content": "Hello"}}]
    body = json.dumps({{"messages": messages, **keys}}).encode()
    return json.load(urllib.request.urlopen(os.environ["OPENAI_BASE_URL"] + "/chat/completions", body))

with open("runs", "a") as runs:
    print(os.environ["OPENAI_API_KEY"], os.environ.get("GROQ_API_KEY"), file=runs)
today, name, session = datetime.date.today(), "Ada", uuid.uuid4()
# first
ask(f"""{HEAD}{POLICY}""", model="house", tools={TOOLS!r}, temperature=0.2)
pathlib.Path("went on").touch()
'''
COMMAND = shlex.join([sys.executable, "-S", "agent.py"])


def log(**settings):
    heads = (HEAD.format(today="2024-05-06", name=f"Name{n}", session=f"s-{n}") for n in range(TICKETS))
    return [logged(number, head + POLICY, **settings) for number, head in enumerate(heads)]
