"""The command line: its commands, and what each takes."""

import io
import sys
from contextlib import redirect_stderr, redirect_stdout
from unittest import mock

import click

from graphmem.commands import main


def run(*arguments):
    """The exit code, stdout and stderr of one command, run in this process."""
    out, err = (io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True) for _ in range(2))
    code = 0
    with mock.patch.object(sys, "argv", ["graphmem", *map(str, arguments)]):
        try:
            with redirect_stdout(out), redirect_stderr(err):
                main()
        except SystemExit as stopped:
            code = stopped.code
    return code, out.buffer.getvalue().decode(), err.buffer.getvalue().decode()


def commands():
    with mock.patch.object(click.Command, "main", autospec=True) as started:
        run()
    return dict(_walk(started.call_args.args[0], "graphmem", None))


def _walk(command, name, parent):
    context = click.Context(command, parent, name, **command.context_settings)
    given = command.get_params(context)
    arguments = [each for each in given if isinstance(each, click.Argument)]
    options = [each for each in given if isinstance(each, click.Option)]
    takes = {
        "arguments": {each.name: {"position": place} | _taken(each) for place, each in enumerate(arguments)},
        "options": {flag: _taken(each) for each in options for flag in (*each.opts, *each.secondary_opts)},
    }
    yield context.command_path, takes | ({"leading dash": True} if context.ignore_unknown_options else {})
    for child in command.list_commands(context) if isinstance(command, click.Group) else ():
        yield from _walk(command.get_command(context, child), child, context)


def _taken(parameter):
    about = parameter.to_info_dict()
    if about.get("is_flag"):
        return {"type": "flag"}
    kind = about["type"]
    marks = {
        "choices": list(kind.get("choices", ())),
        "any case": kind.get("case_sensitive") is False,
        "many": about["multiple"] or about["nargs"] == -1,
        "required": about["required"],
    }
    default = {} if about["required"] else {"default": about["default"]}
    return {"type": kind["name"].split()[0]} | default | {key: mark for key, mark in marks.items() if mark}
