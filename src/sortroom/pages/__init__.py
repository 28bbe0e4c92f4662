"""Reading a scan: its pages as pictures and text, whatever the file's format."""

from sortroom.pages.page import Page
from sortroom.pages.scan import Scan, open_scan

__all__ = ["Page", "Scan", "open_scan"]
