"""A scratch installation of the logo analyzer, which the logo benchmarks and tests teach and ask."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from benchmarks.logo.stationery import DPI
from sortroom import senders
from sortroom.config import Config
from sortroom.findings import Box, Finding, best
from sortroom.pages import Scan, open_scan
from sortroom.plugin import Cutout
from sortroom_logo import Logos, LogoSettings

Document = Path | Image.Image | list[Image.Image]


class Office:
    def __init__(self, root: Path, method: str = "default") -> None:
        self.config = Config(root=root, logos=root / "logos")
        self.analyzer = Logos(LogoSettings(method=method), self.config)

    @classmethod
    @contextmanager
    def scratch(cls, method: str = "default") -> Iterator[Office]:
        with TemporaryDirectory(prefix="logo-") as root:
            yield cls(Path(root), method)

    def open(self, document: Document) -> Scan:
        """Open a file, or drawn pages by way of one."""
        if isinstance(document, Path):
            return open_scan(document, self.config)
        first, *rest = document if isinstance(document, list) else [document]
        path = self.config.root / "scan.tif"
        first.save(path, dpi=(DPI, DPI), save_all=True, append_images=rest, compression="raw")
        return open_scan(path, self.config)

    def place(self, sender: str, department: str = "post") -> Path:
        """Where the sender's next sample goes."""
        folder = self.config.logos / department / sender
        folder.mkdir(parents=True, exist_ok=True)
        return folder / f"{len(list(folder.iterdir()))}.png"

    def reload(self) -> None:
        self.analyzer.load(senders.read(self.config.logos).samples)

    def drop(self, pictures: dict[str, Image.Image], department: str = "post") -> None:
        """Put logo pictures straight into the tree."""
        for sender, picture in pictures.items():
            picture.save(self.place(sender, department))
        self.reload()

    def learn(self, sender: str, document: Document, box: Box | None = None) -> Cutout:
        with self.open(document) as scan:
            cutout = self.analyzer.make_sample(scan, box)
        self.place(sender).write_bytes(cutout.png)
        self.reload()
        return cutout

    def findings(self, document: Document) -> list[Finding]:
        with self.open(document) as scan:
            return list(self.analyzer.analyze(scan))

    def sender(self, document: Document) -> str | None:
        found = best(self.findings(document), "sender")
        return found.value if found else None
