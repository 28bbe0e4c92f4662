"""Dates and times in text. Nothing here looks at pixels."""
