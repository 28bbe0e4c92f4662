"""Logos: filing, search, wear, and the fit of the zones."""
