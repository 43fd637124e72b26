"""The two offers of `init` that write outside graphmem's folders. Each first shows what it would write."""

from dataclasses import replace

from graphmem.agents.hosts import Launch, json_text, shown
from graphmem.agents.hosts.connection import Plan, launch_of, plan
from graphmem.agents.hosts.settings_files.editing import Edit
from graphmem.commands.agents import launch_for
from graphmem.commands.app import Call
from graphmem.commands.setup_dialog import Dialog, Flags
from graphmem.core.errors import InputError
from graphmem.core.vocabulary import SHARED
from graphmem.dream.schedule import DEFAULT_TIME
from graphmem.dream.schedulers import job_name
from graphmem.setup import nightly
from graphmem.setup.finding import FoundHost

_LONGEST_VALUE = 40


def offer_host(call: Call, flags: Flags, dialog: Dialog, host: FoundHost) -> bool:
    """Whether it is connected to this store afterwards."""
    is_named = host.name in flags.connect
    if not is_named and (flags.connect or flags.no_connect or not dialog.offers or not host.is_installed):
        return False
    dialog.heading(host.title)
    earlier = launch_of(host.connector, host.home)
    launch = _launch(call, flags, earlier)
    planned = plan(host.connector, host.home, launch)
    if planned.changes_nothing:
        dialog.say("It is connected already.")
        return True

    is_moved = earlier is not None and (earlier.db, earlier.space) != (launch.db, launch.space)
    if earlier:
        now = f'to the space "{earlier.space}" of {shown(earlier.db)}' if is_moved else "but not up to date"
        dialog.say(f"It is connected {now}.")
    space = f', in the space "{launch.space}"' * (launch.space != SHARED)
    dialog.say(f"It will {host.connector.does}{space}. What it recalls goes to its model. This writes:")
    _show(dialog, planned)
    # Another memory, or a server that the user set up, gives way only to an answer of their own.
    displaces = any(_displaces(edit) and edit.entry.file in planned.texts for edit in planned.receipt.edits)
    if not (is_named or dialog.agrees(f"Connect {host.title}?", usual=not (is_moved or displaces))):
        if not dialog.asks:
            dialog.say(f"It was left as it is; --connect {host.name} connects it.", "yellow")
        return False
    if not flags.dry_run:
        planned.carry_out()
        dialog.say(" ".join(["Connected.", *planned.notes]), "green")
    return True


def _launch(call: Call, flags: Flags, earlier: Launch | None) -> Launch:
    """A host keeps the space and the limits that it was given, unless others are named."""
    launch = launch_for(call, flags.origin or (earlier.origin if earlier else "agent"))
    if earlier is None or earlier.db != launch.db:
        return launch
    config = earlier.config if earlier.config and earlier.config.exists() else launch.config
    return replace(
        launch,
        space=launch.space if "space" in call.given else earlier.space,
        tz=launch.tz or earlier.tz,
        config=launch.config if "config" in call.given else config,
    )


def _displaces(edit: Edit) -> bool:
    return edit.displaced not in (None, "")


def _show(dialog: Dialog, planned: Plan) -> None:
    dialog.say(f"+ {shown(planned.folder)}, a folder of graphmem's own", indent=2)
    for edit in planned.receipt.edits:
        entry = edit.entry
        if entry.file not in planned.texts or edit.splice is None:
            continue
        value = json_text(entry.value, None)
        what = value if len(value) <= _LONGEST_VALUE else "graphmem's entry"
        # A whole entry of the user's may hold a key.
        old = json_text(edit.displaced) if isinstance(edit.displaced, str | bool) else "your own"
        instead = f", in place of {old}" * _displaces(edit)
        place = f"{what} {'in' if entry.in_list else 'as'} {'.'.join(entry.keys)}"
        dialog.say(f"+ {place} of {shown(entry.file)}{instead}", indent=2)


def offer_schedule(call: Call, flags: Flags, dialog: Dialog, has_work: bool) -> bool:
    """Whether the dream is scheduled afterwards."""
    memory = call.memory
    if not flags.dream and (flags.dream is False or not dialog.offers or not has_work):
        return False
    dialog.heading("The nightly dream")
    earlier = next(
        (job for job in nightly.installed(memory.space) if job.name == job_name(memory.space)), None
    )
    if not (kind := earlier.kind if earlier else nightly.usual_kind()):
        why = "no scheduler was found; `graphmem schedule` prints the job"
        if flags.dream:
            raise InputError(why)
        dialog.say(f"It is not scheduled: {why}.")
        return False
    schedule = memory.schedule(kind=kind, time=flags.time or (earlier.time if earlier else DEFAULT_TIME))
    job = nightly.planned(schedule, memory.space)
    if nightly.is_there_by_hand(job):
        dialog.say(f"You have scheduled it yourself, with {kind}.")
        return True
    is_same = earlier is not None and (earlier.command, earlier.time) == (job.command, job.time)
    if earlier and is_same and nightly.is_active(earlier):
        dialog.say(f"It is scheduled already, at {job.time}.")
        return True

    is_moved = earlier is not None and (earlier.db, earlier.space) != (job.db, job.space)
    if earlier and is_moved:
        dialog.say(f"It is scheduled for another space or store, in {shown(earlier.db)}.")
    dialog.say(
        f"At {job.time} it reads what is new, tidies, and writes a report. If it is given a model, it also "
        "sends that model new text to turn into facts, within a limit on the cost. This writes:"
    )
    dialog.say(f"+ {job.place}", indent=2)
    if not (flags.dream or dialog.agrees("Schedule it?", usual=not is_moved)):
        return False
    if not flags.dry_run:
        nightly.install(job)
        dialog.say("Scheduled. `graphmem schedule` says how to give it a model's key.", "green")
    return True
