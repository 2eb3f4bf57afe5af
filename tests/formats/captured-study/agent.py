"""The help desk's one request."""

import json
import os
from datetime import date
from pathlib import Path
from urllib.request import Request, urlopen

body = {
    "model": "local/ibm-granite/granite-4.0-350m",
    "temperature": 0,
    "max_tokens": 48,
    "tools": json.loads(Path("tools.json").read_text()),
    "messages": [
        {"role": "system", "content": f"Today is {date.today()}.\n{Path('policy.md').read_text()}"},
        {"role": "user", "content": "Hello"},
    ],
}
url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
urlopen(Request(url, json.dumps(body).encode(), {"content-type": "application/json"}))
