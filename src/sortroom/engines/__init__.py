"""The engines that turn a page into words: Tesseract and PP-OCR.

`engine.py` has their interface and `settings.py` the choice between them. The command line loads the latter,
so this file imports nothing.
"""
