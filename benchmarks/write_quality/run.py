"""How well the consolidator writes, with whichever model answers.

    python benchmarks/write_quality/run.py prepare WORKDIR [--updates FILE]
    python benchmarks/write_quality/run.py answer WORKDIR [--replies FILE | --batch]
    python benchmarks/write_quality/run.py score WORKDIR

README.md has the method.
"""

import argparse
import json
import sys
from collections.abc import Iterator
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Any

from labelled import score_labelled
from updates import score_updates

from graphmem import GraphmemError, Memory, Settings
from graphmem.core.consolidation import ConsolidateResult

Record = dict[str, Any]
HERE = Path(__file__).parent
LABELLED = "labelled"


def read_lines(path: Path) -> list[Record]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line.strip()]


def write_lines(path: Path, records: list[Record], mode: str = "w") -> None:
    with path.open(mode, encoding="utf-8") as file:
        file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


class Case:
    """One scratch store. Its messages arrive in rounds, each after the last has been consolidated."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.name = folder.name
        self.memory = Memory(folder / "memory.db", "UTC", settings=Settings(model=Settings.load().model))

    @classmethod
    def create(cls, folder: Path, rounds: list[list[Record]]) -> None:
        folder.mkdir(parents=True)
        for number, messages in enumerate(rounds, 1):
            write_lines(folder / f"round-{number}.waiting", messages)
        write_lines(folder / "outcomes.jsonl", [])

    def has_work(self) -> bool:
        """Whether passages are pending, after importing the next round if none were."""
        if (self.folder / "memory.db").exists() and self.memory.status().pending:
            return True
        for waiting in sorted(self.folder.glob("*.waiting")):
            self.memory.import_(waiting.rename(waiting.with_suffix(".jsonl")))
            return True
        return False

    def consolidate(self, **options: Any) -> ConsolidateResult:
        result = self.memory.consolidate(all=True, **options)
        write_lines(self.folder / "outcomes.jsonl", [asdict(outcome) for outcome in result.outcomes], "a")
        if result.failed:
            sys.exit(result.failed[0].why)
        return result


def cases(workdir: Path) -> Iterator[Case]:
    if not (workdir / "cases").is_dir():
        sys.exit(f"{workdir} has not been prepared")
    for folder in sorted((workdir / "cases").iterdir()):
        case = Case(folder)
        with case.memory:
            yield case


def prepare(workdir: Path, updates: Path | None) -> None:
    if (workdir / "cases").exists():
        sys.exit(f"{workdir} is in use; name a new folder")
    messages = read_lines(HERE / "passages.jsonl")
    firsts = [message for message in messages if message["conversation"].endswith("1")]
    Case.create(workdir / "cases" / LABELLED, [firsts, [later for later in messages if later not in firsts]])
    if updates:
        questions = read_lines(next(updates.glob("*.jsonl")) if updates.is_dir() else updates)
        write_lines(workdir / "questions.jsonl", questions)
        for question in questions:
            Case.create(workdir / "cases" / question["question_id"], sessions_of(question))
    write_requests(workdir)


def sessions_of(question: Record) -> list[list[Record]]:
    dated = {datetime.strptime(s["date"], "%Y/%m/%d (%a) %H:%M"): s for s in question["evidence_sessions"]}
    return [
        [
            {"conversation": f"s{number}", "id": f"s{number}-{place}", "time": f"{time.isoformat()}Z", **turn}
            for place, turn in enumerate(dated[time]["turns"], 1)
        ]
        for number, time in enumerate(sorted(dated), 1)
    ]


def write_requests(workdir: Path) -> None:
    requests = {}
    for case in cases(workdir):
        if case.has_work():
            own = case.folder / "requests.jsonl"
            case.consolidate(requests=own)
            requests |= {request["custom_id"]: request for request in read_lines(own)}
    if requests:
        path = workdir / f"requests-{len(list(workdir.glob('requests-*.jsonl'))) + 1}.jsonl"
        write_lines(path, list(requests.values()))
        print(f"{len(requests)} requests to answer in {path}")
    else:
        print("Everything has been answered; now run `score`.")


def answer_from_file(workdir: Path, replies: Path) -> None:
    """Every store is offered every reply, and takes those to its own requests."""
    results = [case.consolidate(replies=replies) for case in cases(workdir)]
    for where in sorted(set.intersection(*({skip.where for skip in r.skipped} for r in results))):
        whys = {skip.why for result in results for skip in result.skipped if skip.where == where}
        print(f"Not taken: {where}: {'; '.join(sorted(whys))}")
    print(f"{sum(result.read for result in results)} passages read")
    write_requests(workdir)


def answer_by_provider(workdir: Path, batch: bool) -> None:
    waiting = 0
    for case in cases(workdir):
        while case.has_work():
            if case.consolidate(batch=batch).pending:
                waiting += 1
                break
    print(f"{waiting} stores still wait; run `answer` again." if waiting else "Now run `score`.")


def score(workdir: Path) -> None:
    questions = read_lines(workdir / "questions.jsonl") if (workdir / "questions.jsonl").exists() else []
    by_id = {question["question_id"]: question for question in questions}
    asked = []
    for case in cases(workdir):
        if case.memory.status().pending or any(case.folder.glob("*.waiting")):
            print(f"Unfinished, and scored as it stands: {case.name}")
        outcomes = read_lines(case.folder / "outcomes.jsonl")
        if case.name == LABELLED:
            messages, labels = read_lines(HERE / "passages.jsonl"), read_lines(HERE / "labels.jsonl")
            score_labelled(case.folder / "memory.db", messages, labels, outcomes)
        else:
            asked.append((by_id[case.name], case.folder / "memory.db", outcomes))
    if asked:
        score_updates(asked)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("step", choices=["prepare", "answer", "score"])
    parser.add_argument("workdir", type=Path)
    parser.add_argument("--updates", type=Path, help="LongMemEval's knowledge-update questions")
    parser.add_argument("--replies", type=Path, help="without it, the model that is set up answers")
    parser.add_argument("--batch", action="store_true", help="use Message Batches")
    given = parser.parse_args()
    try:
        if given.step == "prepare":
            prepare(given.workdir, given.updates)
        elif given.step == "score":
            score(given.workdir)
        elif given.replies:
            answer_from_file(given.workdir, given.replies)
        else:
            answer_by_provider(given.workdir, given.batch)
    except GraphmemError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
