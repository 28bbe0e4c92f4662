"""PDF files: their pictures and text layers through PDFium, and their structure through pikepdf."""
