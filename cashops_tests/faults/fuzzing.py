"""Spoils a file at random, and gives it to a domain under caps on processor time and memory."""

import random
import re
import resource
import shutil
import time
import traceback
import uuid
from datetime import UTC, datetime

from cashops.core import operations
from cashops.core.errors import Refused
from cashops.core.project import Project
from cashops.core.runs import Run
from cashops.engine.job import job_of
from cashops_tests.faults import trials
from cashops_tests.faults.specimens import SPECIMENS
from cashops_tests.faults.stories import DAYS, STORIES
from cashops_tests.quick import quick_reading

SECONDS, MEMORY = 60, 6 * 1024**3
_NUMBERS = [
    *("0", "-1", "00", "1e400", "1E-400", "nan", "inf", "1.2.3", "٣", "²", "0x10", "1_0", "32", "9999", "99999999"),
    *("9" * 14, "9" * 19, "9" * 40, "9" * 5000, "0." + "0" * 40 + "1", "0000-00-00", "0001-01-01", "9999-12-31"),
]
_TEXTS = [
    *("", " ", "\0", "\n", "\r", '"', "'", "\\", "{", "[", "]", "<", "&", "%", "*", "(", ":", ",", "/", "..", "$1"),
    *("null", "true", "[]", "{}", "[[1]]", "&a [*a]", "!!python/x", "? [a]", "re:(a*)*b", "re:(", "\\ud800", "\ufeff"),
    *(
        "İß",
        "😀",
        "\u2028",
        "x" * 200_000,
        "[" * 3000,
        "<a>" * 3000,
        "{{ 9**9**9 }}",
        "{{ 'x' * 10**10 }}",
        "{{ a.b.c }}",
    ),
]
# What is said when a parser fails in a way that it did not foresee.
_UNCLEAR = re.compile(r"could not be read \(\w+(Error|Exception|Operation|Overflow)")
# What customers write is set aside if it is bad, and stops no run.
_SET_ASIDE = ("data/inbox/billing/remittances/", "data/inbox/billing/replies/")


# Changes that once crashed a parser.
FOUND = {
    "data/inbox/cash/bank_statements/OFX.txt": ("-99.99", "1E-400"),
    "data/inbox/counterparties/core/transactions/pacs008.xml": ("tech", "}"),
    "rules/counterparties/settings.yaml": ("36", "9" * 40),
    "rules/connectors.yaml": ("table: t", 'table: t, "\\ud800": x'),
}


def spoilt(text, chance):
    for _ in range(chance.choice((1, 1, 1, 2, 3))):
        kind, lines = chance.random(), text.split("\n")
        if kind < 0.8:
            pattern, choices = (r"\d[\d.:-]*|\d+", _NUMBERS) if kind < 0.45 else (r"\w+|\W", _TEXTS + _NUMBERS[:4])
            start, end = chance.choice([found.span() for found in re.finditer(pattern, text)] or [(0, 0)])
            text = text[:start] + chance.choice(choices) + text[end:]
        elif kind < 0.93:
            place = chance.randrange(len(lines))
            lines[place : place + 1] = chance.choices(lines, k=chance.choice((0, 1, 2)))
            text = "\n".join(lines)
        else:
            text = text[: chance.randrange(len(text) + 1)]
    content = bytearray(text.encode(chance.choice(["utf-8"] * 9 + ["utf-16"])))
    if content and chance.random() < 0.05:
        content[chance.randrange(len(content))] = chance.randrange(256)
    return bytes(content)


def cases(domain, seeds):
    """Each specimen as it is, which must be accepted, and then spoilt."""
    for path, text in SPECIMENS[domain].items():
        yield path, None, text.encode()
        if found := FOUND.get(path):
            yield path, "kept", text.replace(*found).encode()
        yield from ((path, seed, spoilt(text, random.Random(f"{path} {seed}"))) for seed in seeds)


def outcome(project, domain, builds):
    """The problems that a person is shown. A file that is accepted may go on through the whole pipeline."""
    try:
        run = Run(project, uuid.uuid4().hex, DAYS[0], DAYS[0], datetime.now(UTC))
        with quick_reading():
            run_inputs = job_of(domain).read_inputs(run)
        if domain not in trials.DOMAINS:
            return run_inputs.values["findings"]["problem"].to_list()
        if builds and not run_inputs.problems:
            trials.run(project, domain, DAYS[0])
        return list(map(str, run_inputs.problems))
    except Refused as refusal:
        return list(map(str, refusal.problems))


def fuzz(folder, domain, seeds, built_seeds):
    """Writes each fault to the file `faults`, and the case in hand to `case`, for when a cap ends the process."""
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    project, base = Project(folder / "project"), Project(folder / "base")
    first, _ = STORIES.get(domain, ({}, {}))
    rules = {path: text for path, text in (first | SPECIMENS[domain]).items() if path.startswith("rules/")}
    trials.write(base, rules)
    with operations.transaction(base):
        base.scratch_marker.touch()  # so that nothing is sent, wherever a spoilt setting points
    for path, seed, content in cases(domain, seeds):
        (folder / "case").write_text(f"{path}, seed {seed}: {content[:1500]}")
        resource.setrlimit(resource.RLIMIT_CPU, (int(time.process_time()) + SECONDS, resource.RLIM_INFINITY))
        shutil.rmtree(project.root, ignore_errors=True)
        shutil.copytree(base.root, project.root)
        builds = seed in built_seeds
        trials.write(project, (first | rules if builds else {}) | {path: ""})
        (project.root / path).write_bytes(content)
        try:
            said = outcome(project, domain, builds)
            is_never_refused = seed is None or path.startswith(_SET_ASIDE)
            faults = said if is_never_refused else [each for each in said if _UNCLEAR.search(each) or len(each) > 2000]
        except Exception:
            faults = [traceback.format_exc(limit=-3)]
        with (folder / "faults").open("a", errors="replace") as log:
            log.writelines(f"{path}, seed {seed}: {fault[-700:]}\n" for fault in faults[:1])
