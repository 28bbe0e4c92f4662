"""config.yaml: its keys, defaults and checks."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """A part of config.yaml. Unknown keys are errors."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, defer_build=True)


class Limits(Section):
    megabytes: float = 1000
    pages: int = 2000
    megapixels: float = 300


class Config(Section):
    root: Path = Path()
    logos: Path = Path("logos")
    date_order: str | None = None
    limits: Limits = Limits()
    pdf_passwords: tuple[str, ...] = ()
    settings: dict[str, dict[str, Any]] = {}

    @property
    def cache(self) -> Path:
        """A folder for what can be made again. It may not exist yet."""
        return self.root / ".sortroom" / "cache"
