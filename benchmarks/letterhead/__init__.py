"""The fit of the letterhead's two models."""
