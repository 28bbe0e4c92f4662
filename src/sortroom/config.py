"""config.yaml: its keys, their defaults and their checks."""

import os
import re
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    field_validator,
    model_validator,
)

from sortroom.findings import MAIL_KEYS, ORIGIN_KEYS
from sortroom.status import FOLDERS

OUTPUTS = tuple(FOLDERS.values())
ONLY_ASKING = "only asking"
"""The context of a load that files nothing, and so is spared the slow imports that check paths."""


class Section(BaseModel):
    """A part of config.yaml. Unknown keys are errors."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, allow_inf_nan=False)


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _alternatives(value: Any) -> Any:
    return [{key: each} for key, each in value.items()] if isinstance(value, dict) else value


def _folder_name(name: str, info: ValidationInfo) -> str:
    if info.context == ONLY_ASKING:
        return name
    from sortroom.names import require_folder_name

    return require_folder_name(name)


def _template(source: str, info: ValidationInfo) -> str:
    if info.context == ONLY_ASKING:
        return source
    from sortroom.templates import check

    return check(source)


Words = Annotated[tuple[str, ...], BeforeValidator(_listed)]
Template = Annotated[str, AfterValidator(_template)]


type Bound = Annotated[float | date, Field(union_mode="left_to_right")]


class Limits(Section):
    megabytes: float = Field(default=1000, gt=0)
    pages: int = Field(default=2000, gt=0)
    megapixels: float = Field(default=300, gt=0)
    files: int = Field(default=1000, gt=0)
    """In one e-mail or zip, with those in the ones that it holds."""
    seconds: float = Field(default=60, gt=0, le=86400)
    """For one analyzer on one page."""
    memory: float | None = Field(default=None, gt=0)
    """Megabytes that a worker may take for a scan. Unset, it follows the size of the scan's pictures."""


class Split(Section):
    auto: bool = False
    separator: re.Pattern[str] | None = None
    first_page: re.Pattern[str] | None = None
    blank: bool = False
    every: int | None = Field(default=None, gt=0)
    letterhead: bool = False
    drop_blank: bool = False


class Imap(Section):
    host: str = Field(pattern=r"^[^\s/]+$")
    port: int | None = Field(default=None, gt=0, le=65535)
    starttls: bool = False
    ca_file: Path | None = None
    user: str
    password_file: Path | None = None
    password_env: str | None = None
    password_command: str | None = None
    oauth: bool = False
    """Whether the password is an access token."""
    folder: str = "INBOX"
    move_to: str | None = None
    poll_seconds: float = Field(default=60, gt=0, le=1500)  # servers end an IDLE after half an hour

    @model_validator(mode="before")
    @classmethod
    def _no_secret(cls, value: Any) -> Any:
        if isinstance(value, dict) and value.keys() & {"password", "token"}:
            raise ValueError(
                "keep secrets out of this file: use password_file, password_env or password_command"
            )
        return value

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        if sum(map(bool, (self.password_file, self.password_env, self.password_command))) != 1:
            raise ValueError("give one of password_file, password_env and password_command")
        if (self.move_to or "").casefold() == self.folder.casefold():
            raise ValueError("move_to must be another folder than the one that is read")
        return self


class Inbox(Section):
    path: Path
    name: str = ""
    split: Split | None = None
    collate: bool = False
    collate_minutes: float = Field(default=15, gt=0, le=10_000)
    imap: Imap | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_path(cls, value: Any) -> Any:
        if isinstance(value, dict) and "imap" in value:
            return {"path": value.get("name") or "mail", **value}
        return {"path": value} if isinstance(value, str | Path) else value


class Condition(Section):
    """What some value of a key must satisfy. With nothing set, that there is a value."""

    equals: Words = ()
    contains: Words = ()
    pattern: re.Pattern[str] | None = None
    more_than: Bound | None = None
    less_than: Bound | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_value(cls, value: Any) -> Any:
        return {"equals": value} if isinstance(value, str | list) else value

    @field_validator("*", mode="before")
    @classmethod
    def _means_one_thing(cls, value: Any, info: ValidationInfo) -> Any:
        if value in (None, []) or any(isinstance(v, str) and not v.strip() for v in _listed(value)):
            raise ValueError("it is empty. Give a value, or remove it")
        if info.field_name in ("more_than", "less_than") and re.fullmatch(
            r"-?[1-9]\d{0,2}\.\d{3}", str(value)
        ):
            raise ValueError(f"{value} is ambiguous. Write thousands without a separator, or add a decimal")
        return value

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if {type(self.more_than), type(self.less_than)} == {float, date}:
            raise ValueError("one bound is a number and the other a date")
        return self


class When(Section):
    """Conditions by key, which must all hold."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Condition]

    unless: When | None = Field(default=None, alias="not")
    any: Annotated[tuple[When, ...], BeforeValidator(_alternatives)] = ()

    @property
    def conditions(self) -> dict[str, Condition]:
        return self.__pydantic_extra__

    @property
    def every(self) -> list[tuple[str, Condition]]:
        """Also those inside `not` and `any`."""
        inner = (*self.any, *([self.unless] if self.unless else []))
        return [*self.conditions.items(), *(pair for each in inner for pair in each.every)]

    @property
    def trusts_mail(self) -> bool:
        """Whether an e-mail's headers alone can satisfy it."""
        is_open = not self.any or any(each.trusts_mail for each in self.any)
        return is_open and self.conditions.keys() <= {*MAIL_KEYS, *ORIGIN_KEYS}

    @model_validator(mode="after")
    def _not_empty(self) -> Self:
        if (
            not self.every
            or ("unless" in self.model_fields_set and not self.unless)
            or ("any" in self.model_fields_set and not self.any)
        ):
            raise ValueError("it is empty. Give a condition, or remove it")
        return self


class Rule(Section):
    name: str = ""
    when: When
    department: Annotated[str, AfterValidator(_folder_name)] | None = None
    sender: Annotated[str, AfterValidator(_folder_name)] | None = None
    review: bool = False
    path: Template | None = None

    @model_validator(mode="after")
    def _one_outcome(self) -> Self:
        if bool(self.department) == self.review and (self.review or not self.sender):
            raise ValueError("give either `department: NAME` or `review: true`, or only `sender: NAME`")
        if self.sender and self.when.trusts_mail and dict(self.when.every).keys() & MAIL_KEYS:
            raise ValueError(
                "an e-mail's headers are easily forged, so they cannot name a sender by themselves."
                " Add a condition on the document, such as `words`, or give only a `department`"
            )
        return self


class Desk(Section):
    enabled: bool = True
    host: str = "127.0.0.1"
    port: int = Field(default=8470, ge=0, le=65535)
    url: str | None = Field(default=None, pattern=r"^https?://[^/\s]+/?$")
    """The address in the browser, where it is not host and port."""


class Cluster(Section):
    broker: str = Field(pattern=r"^(rediss?|redis\+socket)://")
    scans_at_once: int = Field(default=16, gt=0)


class Config(Section):
    root: Path = Path()
    """The folder of config.yaml. Not a key of the file."""
    inbox: Annotated[tuple[Inbox, ...], BeforeValidator(_listed), Field(min_length=1)] = Field(
        default_factory=lambda: (Inbox(path=Path("inbox")),)
    )
    departments: Path = Path("departments")
    review: Path = Path("review")
    duplicates: Path = Path("duplicates")
    failed: Path = Path("failed")
    originals: Path = Path("originals")
    trash: Path = Path("trash")
    searchable: Path | None = None
    """Where a searchable copy of every filed scan is kept."""
    logos: Path = Path("logos")
    plugins: Path = Path("plugins")
    database: str = "sqlite:///sortroom.db"
    database_mode: int | None = None
    database_group: str | None = None
    date_order: Literal["DMY", "MDY", "YMD"] | None = None
    settle_seconds: float = Field(default=5, ge=0)
    incomplete_seconds: float = Field(default=900, ge=0)
    pdf_passwords: Words = Field(default=(), repr=False)
    limits: Limits = Field(default_factory=Limits)
    workers: int | None = Field(default=None, gt=0)
    file_mode: int | None = None
    file_group: str | None = None
    path: Template = "{{ date }}_{{ sender }}_{{ name }}"
    rules: tuple[Rule, ...] = ()
    settings: dict[str, dict[str, Any]] = {}
    desk: Desk = Field(default_factory=Desk)
    cluster: Cluster | None = None
    log_format: Literal["text", "json"] = "text"

    @field_validator("date_order", mode="before")
    @classmethod
    def _any_case(cls, value: Any) -> Any:
        return value.strip().upper() if isinstance(value, str) else value

    @field_validator("file_mode", "database_mode", mode="before")
    @classmethod
    def _octal(cls, value: Any) -> Any:
        if isinstance(value, str) and not re.fullmatch(r"(0o?)?[4-7][0-7]{2}", value):
            raise ValueError("write it in octal and let the owner read, such as 640")
        return int(value, 8) if isinstance(value, str) else value

    @property
    def folders(self) -> dict[str, Path]:
        """By key, those that Sortroom keeps scans, copies and senders in."""
        return {key: path for key in (*OUTPUTS, "searchable", "logos") if (path := getattr(self, key))}

    @property
    def database_file(self) -> Path | None:
        """Of an SQLite index."""
        url = re.fullmatch(r"sqlite(?:\+\w+)?:///([^?]+).*", self.database)
        return self.root / os.path.expanduser(url[1]) if url else None

    @property
    def database_rights(self) -> tuple[int, str | None]:
        """The mode and group of the index and its backups, which hold every department's text."""
        return self.database_mode or (0o640 if self.database_group else 0o600), self.database_group

    @property
    def private(self) -> Path:
        """Sortroom's own files: locks, the desk's secret and parts of stacks that wait to be filed."""
        return self.root / ".sortroom"

    @property
    def cache(self) -> Path:
        """A folder for what can be made again. It may not exist yet."""
        return self.private / "cache"

    @property
    def parts(self) -> Path:
        """Holds a folder of parts for each stack, until they have been filed."""
        return self.private / "parts"

    def inbox_named(self, name: str) -> Inbox | None:
        return next((inbox for inbox in self.inbox if inbox.name == name), None)

    def at(self, root: Path) -> Config:
        """The same settings, with relative paths starting at `root`."""

        def placed(path: Path) -> Path:
            return Path(os.path.normpath(root / os.path.expanduser(path)))

        inboxes = tuple(
            inbox.model_copy(
                update={"path": placed(inbox.path), "name": inbox.name or placed(inbox.path).name}
            )
            for inbox in self.inbox
        )
        folders = {key: placed(getattr(self, key)) for key in (*self.folders, "plugins")}
        return self.model_copy(update={"root": root, "inbox": inboxes, **folders})

    def relative(self, path: Path) -> str:
        """A path as the index stores it: from the config's folder if it lies below, else absolute."""
        return str(path.relative_to(self.root) if path.is_relative_to(self.root) else path)
