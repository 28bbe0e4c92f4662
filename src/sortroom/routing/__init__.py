"""Where a scan belongs: rules, the decision and the name. Nothing here moves a file."""
