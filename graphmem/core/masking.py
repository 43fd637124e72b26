"""Hiding keys, tokens and passwords before text goes to a model.

Every pattern starts at a fixed word or at the start of a token, and its gaps are bounded, so masking
takes linear time.
"""

import re
from collections.abc import Iterator

MASK = "[secret]"

_VENDOR_KEY = re.compile(
    r"""(?<![A-Za-z0-9_-])(?:
        (?:sk|gsk|xai|pplx|r8)[-_](?=[\w-]{0,60}\d)(?=[\w-]{0,80}[^\W_]{12})[\w-]{20,}
      | [sr]k_(?:live|test)_\w{10,} | whsec_\w{20,}
      | gh[pousr]_\w{20,} | github_pat_\w{20,} | glpat-[\w-]{16,}
      | xox[abeprs]-[\w-]{10,} | xapp-\d-[\w-]{10,}
      | (?:AKIA|ASIA)[A-Z0-9]{16}\b | AIza[\w-]{30,} | ya29\.[\w-]{20,} | GOCSPX-[\w-]{20,}
      | (?:hf|npm|ntn|secret|dop_v1|shpat|lin_api)_[A-Za-z0-9]{30,} | pypi-Ag[\w-]{30,}
      | SG\.[\w-]{16,}\.[\w-]{16,} | AGE-SECRET-KEY-1\w{20,}
      | eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*
      | (?:bot)?\d{8,10}:AA[\w-]{30,}
    )""",
    re.VERBOSE | re.ASCII,
)
# A key that was cut off before its last line is hidden as far as it looks like one.
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,24}PRIVATE KEY(?: BLOCK)?-----"
    r"(?:(?:(?!-----).)*+-----END [A-Z ]{0,40}-----|(?:(?:\s|\\n)*+[A-Za-z0-9+/=]{16,}+)*+)",
    re.DOTALL,
)
_IN_CONTEXT = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"://[^\s:/@]{0,100}:([^\s/]{1,200})@",
        r"\b(?:bearer|authorization: ?basic) ((?=[a-z._~+/-]{0,60}[\d=])[a-z0-9._~+/=-]{16,})",
        r"(?:hooks\.slack\.com/services|discord\.com/api/webhooks)/([a-z0-9/_-]{20,})",
    )
]
_LABELLED = re.compile(
    r"""(?:
        (?P<password>pass(?:word|wd|phrase|code)|(?<![a-z])(?:pwd|pin(?:[ ]code)?)
            |(?<![а-яі])(?:парол[ьяюеі]м?|п[іи]н(?:-?код)?)|密码|密碼|口令)
      | (?:api|access|secret|private|license)[ _-]?key|(?<![a-z\[])secret|token|токен|ключ|密钥|密鑰|令牌
    )(?![a-zа-яіїє])
    (?:[ ](?:for|to|of|on|від|от|для|до|к|на)(?:[ ][^\s:=]{1,30}){1,3}?
        (?=[*]{0,2}[ ]?[:=]|[ ](?:is|was|это|це|[—–-])[ ]))?
    ["'*`]{0,2}[ \t]{0,8}
    (?:(?P<sign>(?:is|是|为)?[:=：])|is\b|was\b|это\b|це\b|[—–-][ ]|是|为|改成了?|(?<=[ 码碼令]))
    (?:\*\*)?[ \t]{0,8}(?:\r?\n[ \t]{0,8})?
    (?:["'`«“](?P<quoted>[^"'`»”\n]{3,200})["'`»”]|(?=(?P<bare>[^\s\u3000-\u9fff\uff00-\uffef]{3,200})))
    """,
    re.VERBOSE | re.IGNORECASE,
)
_NO_SECRET = re.compile(
    r"\[secret.*|[$<{%].*|\*+|x+|none|null|true|false|required|optional|string|str|https?://.*|[\w.]+[(\[].*",
    re.IGNORECASE,
)
_REST_OF_TOKEN = re.compile(r"[!-~]*")
_MORE_WORDS = re.compile(r"[ \t]{1,8}[^\W\d]")
_TOKEN = re.compile(r"[^\s\"'`«»“”(),;:=\u3000-\u9fff\uff00-\uffef]+")
_LONGEST_BARE = 200


def mask(text: str) -> str:
    """The text with MASK in place of each secret. Masking twice changes nothing more."""
    spans = list(_secrets(text))
    # A secret that was labelled once is still a secret where it is repeated without the label.
    known = {secret for start, end in spans if _looks_random(secret := text[start:end], 6)}
    if known:
        for token in _TOKEN.finditer(text):
            if secret := next((form for form in (token[0], token[0].rstrip(".!?")) if form in known), ""):
                spans.append((token.start(), token.start() + len(secret)))
    pieces: list[str] = []
    done = 0
    for start, end in sorted(spans):
        if start >= done:
            pieces += text[done:start], MASK
        done = max(done, end)
    return "".join([*pieces, text[done:]])


def _secrets(text: str) -> Iterator[tuple[int, int]]:
    for pattern in (_PRIVATE_KEY, _VENDOR_KEY):
        yield from (found.span() for found in pattern.finditer(text))
    for pattern in _IN_CONTEXT:
        yield from (found.span(1) for found in pattern.finditer(text))
    done = 0
    for found in _LABELLED.finditer(text):
        group = "quoted" if found["quoted"] else "bare"
        value, start = found[group].rstrip(".,;)"), found.start(group)
        if start < done or _NO_SECRET.fullmatch(value) or not _is_secret(value, found):
            continue
        done = start + len(value)
        if len(found[group]) == _LONGEST_BARE and (rest := _REST_OF_TOKEN.match(text, done)):
            done = rest.end()
        yield start, done


def _is_secret(value: str, found: re.Match[str]) -> bool:
    """Tells "password: tulip" and "the password is hunter2" from "the password is wrong"."""
    if not found["password"]:
        return _looks_random(value, 8) or bool(found["sign"] and len(value) >= 20 and value.isalnum())
    if found["quoted"] or _looks_random(value, 4):
        return True
    return bool(found["sign"]) and (value.isascii() or not _MORE_WORDS.match(found.string, found.end("bare")))


def _looks_random(value: str, shortest: int) -> bool:
    return (
        len(value) >= shortest and re.search(r"\d|\w[@#$%^&*+=!]\w|[a-z][A-Z].*[a-z][A-Z]", value) is not None
    )
