"""Reading a scan: its pages as pictures and text, whatever the file's format."""

from sortroom.pages.page import Page, Pixels
from sortroom.pages.scan import Scan, open_scan

__all__ = ["Page", "Pixels", "Scan", "open_scan"]
