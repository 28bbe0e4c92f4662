"""The document's date: accuracy, speed, and the fit of the order in which phrases are read."""
