"""Small vaults and chats for the tests of recall and the brief. Their clock starts on 2026-01-01."""

import os
from datetime import datetime


def write_vault(root, notes, edited="2025-06-01"):
    saved = datetime.fromisoformat(f"{edited}T12:00Z").timestamp()
    for path, text in notes.items():
        file = root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")
        os.utime(file, (saved, saved))
    return root


def said(content, time="2025-03-01T10:00:00Z", conversation="c1", **others):
    message = {"conversation": conversation, "role": "user", "speaker": "Nadia", "time": time}
    return message | {"content": content} | others


def is_wrapped(text):
    lines = text.splitlines()
    marks = [line for line in lines if "<graphmem" in line.lower() or "</graphmem" in line.lower()]
    return marks == [lines[0], lines[-1]] == ["<graphmem-recall>", "</graphmem-recall>"]
