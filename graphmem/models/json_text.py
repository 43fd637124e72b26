"""Find the JSON in what a model wrote around it."""

import re

# A JSON string holds no line break, so a fence that starts a line is never inside one.
_FENCE = re.compile(r"^[ \t]*```", re.MULTILINE)
_OPENING = re.compile(r"\{|\[\s*\{")


def bare_json(text: str) -> str:
    """The text without thinking, code fences and prose around its JSON. It may still not parse."""
    text = text.lstrip("\ufeff").strip()
    if not text.startswith(("{", "[", "```")):
        # Some chat templates open the tag themselves, so only its end shows.
        _, closed, answer = text.partition("</think>")
        if closed or text.startswith("<think>"):
            text = answer.strip()
    blocks = _FENCE.split(text)[1::2]
    text = next((block for block in blocks if "{" in block), text)
    opening = _OPENING.search(text)
    if not opening:
        return text
    end = text.rfind("}" if opening.group() == "{" else "]")
    return text[opening.start() : end + 1] if end > opening.start() else text
