"""OpenAI's chat API, whichever backend speaks it: what providers reject, and what their answers mean."""
