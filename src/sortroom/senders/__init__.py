"""The one record of senders: a folder for each, at logos/<department>/<sender>/."""

from sortroom.senders.directory import OWN, Directory, Sample, Sender, Tree, read
from sortroom.senders.lessons import Lesson, Syllabus

__all__ = ["OWN", "Directory", "Lesson", "Sample", "Sender", "Syllabus", "Tree", "read"]
