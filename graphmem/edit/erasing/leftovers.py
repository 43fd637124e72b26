"""Words that may mean the erased thing and may not, so they stay, and the user is told."""

from collections import Counter

from graphmem.core.matching import has_han, inflects, is_spelled, words
from graphmem.core.redaction import plain_words
from graphmem.core.statements import Skip
from graphmem.core.wording import counted
from graphmem.edit.erasing.sweep import Sweep

_MOST_TOLD = 8


def leftovers(sweep: Sweep) -> list[Skip]:
    plan = sweep.plan
    wanted = {plain_words(text): text for text in plan.looked_for}
    single = [keys[0] for keys in wanted if len(keys) == 1 and not has_han(keys[0])]
    longer = {f" {' '.join(keys)} ": text for keys, text in wanted.items() if len(keys) > 1 or has_han(text)}
    if not (single or longer):
        return []
    rewritten = plan.cuts.rewritten["passage"]
    passages: Counter[str] = Counter()
    spelt: dict[str, str] = {}
    found: Counter[str] = Counter()
    for passage in plan.own_passages():
        if passage.id not in plan.cuts.deleted["passage"]:
            text = rewritten.get(passage.id, {}).get("text", passage.text)
            if single:
                written = {word.key: text[word.start : word.end] for word in words(text)}
                passages.update(written.keys())
                spelt |= written
            if longer:
                running = f" {' '.join(plain_words(text))} "
                found.update(name for keys, name in longer.items() if keys in running)
    for word, count in passages.items():
        if any(word == name or (is_spelled(word) and inflects(word, name)) for name in single):
            found[spelt[word]] = count
    return [
        Skip(text, f"still stands in {counted(count, 'passage')}; if it means the same, --also erases it")
        for text, count in found.most_common(_MOST_TOLD)
    ]
