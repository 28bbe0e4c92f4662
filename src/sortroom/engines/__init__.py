"""The engines that turn a page into words: a PDF's text layer, Tesseract and PP-OCR.

`engine.py` has their interface and `settings.py` the choice between them. The command line loads the latter,
so this file imports nothing.
"""
