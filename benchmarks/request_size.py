"""How many requests a conversation takes, and how large they are beside its text.

    python benchmarks/request_size.py LOCOMO_FOLDER

The folder holds LoCoMo's conversations (Maharana et al., ACL 2024) as `*.chat.jsonl` chat files. No model
is asked: the requests go to a file and are answered with no claims, which is enough to count them. Sizes
are in characters, of the rules, the schema and the prompt together. For "full", each speaker is first given
more facts than a request has room for, as in a store that has been in use for long.
"""

import argparse
import json
import tempfile
from pathlib import Path
from typing import Any

from graphmem import Memory, Settings

Record = dict[str, Any]
FACTS_EACH = 200
RELATIONS = 100


def read_lines(path: Path) -> list[Record]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line.strip()]


def write_lines(path: Path, records: list[Record]) -> Path:
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records), encoding="utf-8")
    return path


def filler(speakers: set[str]) -> list[Record]:
    return [
        {
            "subject": name,
            "relation": f"some_relation_{n % RELATIONS}",
            "value": f"a value of usual length {n}",
        }
        for name in sorted(speakers)
        for n in range(FACTS_EACH)
    ]


def measure(chat: Path, known: list[Record]) -> tuple[int, int, int]:
    """The requests, their characters, and the requests of a second import and run."""
    with tempfile.TemporaryDirectory() as name, Memory(Path(name, "m.db"), settings=Settings()) as memory:
        folder = Path(name)
        if known:
            memory.import_(write_lines(folder / "known.jsonl", known))
        memory.import_(chat)
        memory.consolidate(all=True, requests=folder / "requests.jsonl")
        requests = read_lines(folder / "requests.jsonl")
        empty = [{"custom_id": request["custom_id"], "reply": {"claims": []}} for request in requests]
        memory.consolidate(replies=write_lines(folder / "replies.jsonl", empty))
        memory.import_(chat)
        again = memory.consolidate(all=True, requests=folder / "requests.jsonl").requests
    size = sum(len(r["system"]) + len(r["prompt"]) + len(json.dumps(r["schema"])) for r in requests)
    return len(requests), size, again


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    chats = sorted(parser.parse_args().folder.glob("*.chat.jsonl"))
    if not chats:
        parser.error("the folder has no *.chat.jsonl files")
    print("conversation  messages  requests  per 100  prompt/text: empty  full  requests on a rerun")
    for chat in chats:
        messages = read_lines(chat)
        text = sum(len(message["content"]) for message in messages)
        requests, empty, again = measure(chat, [])
        _, full, _ = measure(chat, filler({message["speaker"] for message in messages}))
        print(
            f"{chat.name.partition('.')[0]:12}  {len(messages):8}  {requests:8}  "
            f"{100 * requests / len(messages):7.1f}  {empty / text:18.2f}  {full / text:4.2f}  {again:19}"
        )


if __name__ == "__main__":
    main()
