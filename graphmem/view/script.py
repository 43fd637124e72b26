"""Joins the page's ES modules into one script, since a page in one file has nowhere to import from."""

import re
from pathlib import Path

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "\./(\w+)\.js";$', re.M)
_EXPORT = re.compile(r"^export (?=(?:function|class|const) (\w+))", re.M)


def joined_modules(folder: Path, entry: str) -> str:
    """Each module keeps a scope of its own. Only named imports and exported declarations are known."""
    scopes: dict[str, str] = {}

    def add(module: str) -> None:
        source = (folder / f"{module}.js").read_text(encoding="utf-8")
        for _, needed in _IMPORT.findall(source):
            if needed not in scopes:
                add(needed)
        body = _EXPORT.sub("", _IMPORT.sub(r"const \1 = modules.\2;", source))
        exported = ", ".join(_EXPORT.findall(source))
        scopes[module] = f"modules.{module} = (() => {{\n{body}return {{ {exported} }};\n}})();\n"

    add(entry)
    return f'"use strict";\n{{\nconst modules = {{}};\n{"".join(scopes.values())}}}\n'
