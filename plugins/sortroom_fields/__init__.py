"""The fields that an office routes by. docs/fields.md says how each is found."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from sortroom import Analyzer, Box, Config, Finding, Learner, Section, hookimpl

if TYPE_CHECKING:
    from sortroom import Lesson, Scan


class Fields(Learner):
    name = "fields"
    provides = (
        "document_type",
        "document_number",
        "total",
        "currency",
        "due_date",
        "addressee",
        "payee_iban",
    )
    needs = ("sender", "document_date", "barcode")
    follows = ("date_order",)

    def __init__(self, settings: Section, config: Config) -> None:
        super().__init__(settings, config)
        self._lessons: dict[str, list[dict[str, Any]]] = {}

    def analyze(self, scan: Scan) -> Iterable[Finding]:
        from .report import findings

        return findings(scan, self.config.date_order, self._lessons)

    def study(self, scan: Scan, box: Box | None) -> Any:
        from .learning import study

        return study(scan, self.config.date_order)

    def describe(self, knowledge: Any) -> list[str]:
        places = [f"where the {key.replace('_', ' ')} stands" for key in knowledge["places"]]
        return places + ([f"that its type is {knowledge['type']['is']}"] if "type" in knowledge else [])

    def recall(self, lessons: Sequence[Lesson]) -> None:
        self._lessons = defaultdict(list)
        for lesson in lessons:
            self._lessons[lesson.sender].append(lesson.knowledge)


@hookimpl
def sortroom_analyzers() -> list[type[Analyzer]]:
    return [Fields]
