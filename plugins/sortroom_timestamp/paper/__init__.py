"""Dates on paper: the document's own, fax headers and rubber stamps."""
