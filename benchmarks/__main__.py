"""python -m benchmarks DATA [SECTION...], where DATA holds the labelled sets. Run it on a quiet machine."""

import sys
import tempfile
from pathlib import Path

from benchmarks.speed import features, intake, queries, service, shapes

SECTIONS = {
    "backlog": intake.backlog,
    "others": intake.others,
    "senders": intake.senders,
    "latency": intake.latency,
    "stack": features.stack,
    "archive": features.archive,
    "mailbox": features.mailbox,
    "teaching": features.teaching,
    "shapes": shapes.measure,
    "long": shapes.long,
    "burst": service.burst,
    "cluster": service.cluster,
    "soak": service.soak,
    "queries": queries.million,
    "postgresql": queries.postgresql,
    "members": queries.members,
    "desk": queries.desk,
}


def main(data: str, *sections: str) -> None:
    for name in sections or SECTIONS:
        print(f"\n== {name}", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            SECTIONS[name](Path(scratch), Path(data).absolute())


if len(sys.argv) < 2 or not set(sys.argv[2:]) <= SECTIONS.keys():
    sys.exit(f"{__doc__}\nSections: {' '.join(SECTIONS)}")
main(*sys.argv[1:])
