"""What a scan teaches, once a person has named its sender."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import PurePath

from sortroom.errors import SortroomError, UnreadableScan
from sortroom.findings import OBJECTION, PERSON, WHOLE, Box, Finding
from sortroom.jobs import Job, Study
from sortroom.pages import Scan
from sortroom.plugin import Cutout, Learner
from sortroom.senders import OWN
from sortroom.senders.lessons import Content
from sortroom.words import name_key
from sortroom.work.examination import Examination, plain
from sortroom.work.toolkit import Toolkit

BEYOND_DOUBT = 0.99


def study(
    toolkit: Toolkit, scan: Scan, job: Job, sender: str, department: str, box: Box | None, is_mail: bool
) -> Study:
    if scan.container:  # or a forged From could pass for its letterhead
        raise SortroomError("An e-mail or a zip teaches nothing. Teach from a scan in it.")
    cutout, refusal = _cut(toolkit, scan, box)
    matched = toolkit.tree.current().named(cutout.matches or "") if cutout else None
    rival = matched.name if matched and name_key(matched.name) != name_key(sender) else None
    is_picture = cutout and not box and cutout.box == WHOLE and not is_mail
    if is_picture or (box and department == OWN):  # the page around one's own logo may be anybody's
        return Study(cutout, rival=rival)
    examination = Examination(toolkit, scan, replace(job, known=_corrections(job), done={}))
    named = examination.evidence.senders()
    learnt = _content(toolkit, toolkit.learners(), scan, box)
    knowledge = learnt.knowledge
    shares = tuple(_shares(toolkit, scan.findings, sender, box))
    if not cutout and not knowledge:
        raise SortroomError(f"{refusal} Nor does it have a letterhead that can be read.")
    if cutout and cutout.matches and not box and knowledge:
        cutout = None  # it is on file already, or is no mark of this sender's
    sure = {f.analyzer for f in scan.findings if f.key == "sender" and f.confidence >= BEYOND_DOUBT}
    is_known = [name_key(f.value) for f in named] == [name_key(sender)] and not scan.best(OBJECTION)
    content = learnt.model_copy(update={"is_boxed": bool(box), "shares": shares})
    return Study(
        cutout,
        content,
        is_known and sure >= knowledge.keys() and not (box or shares),
        rival,
        scan.first_page.number,
    )


def study_corrections(toolkit: Toolkit, scan: Scan, job: Job) -> Study:
    """For a scan whose sender no person has confirmed: only what its corrected values teach."""
    scan.findings[:] = _corrections(job)
    keys = {finding.key for finding in scan.findings}
    learners = (learner for learner in toolkit.learners() if keys.intersection(learner.provides))
    content = _content(toolkit, learners, scan, None)
    return Study(None, content if content.knowledge else None)


def _corrections(job: Job) -> tuple[Finding, ...]:
    return tuple(f for f in job.known if f.analyzer == PERSON and f.key != "sender")


def _content(toolkit: Toolkit, learners: Iterable[Learner], scan: Scan, box: Box | None) -> Content:
    knowledge, summary = {}, {}
    for learner in learners:
        toolkit.step(f"analyzer {learner.name}")
        if (studied := plain(learner.study(scan, box))) is not None:
            knowledge[learner.name], summary[learner.name] = studied, [*map(str, learner.describe(studied))]
    return Content(knowledge=knowledge, summary=summary)


def _cut(toolkit: Toolkit, scan: Scan, box: Box | None) -> tuple[Cutout | None, str]:
    try:
        cutout = toolkit.logo().make_sample(scan, box)
    except SortroomError as error:
        if box or isinstance(error, UnreadableScan):
            raise
        return None, str(error)
    return Cutout(bytes(cutout.png), Box(*map(float, cutout.box)), cutout.matches), ""


def _shares(toolkit: Toolkit, found: list[Finding], name: str, box: Box | None) -> Iterator[tuple[str, str]]:
    directory = toolkit.tree.current()
    for mark in found:
        holder = directory.named(mark.value) if mark.key == "logo" and "sample" in mark.details else None
        is_meant = mark.details.get("letterhead") and (not box or not mark.box or box.touches(mark.box))
        if holder and holder is not directory.named(name) and is_meant and not mark.details.get("own"):
            yield holder.id, PurePath(mark.details["sample"]).name
