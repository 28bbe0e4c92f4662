"""The one record of senders: a folder for each, at logos/<department>/<sender>/."""

from sortroom.senders.directory import OWN, Directory, Sample, Sender, Tree, read, samples

__all__ = ["OWN", "Directory", "Sample", "Sender", "Tree", "read", "samples"]
