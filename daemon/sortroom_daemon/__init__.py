"""The Sortroom service: command line, inbox watcher, intake loop and review desk."""
