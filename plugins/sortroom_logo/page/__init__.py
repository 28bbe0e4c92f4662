"""From a page to the zones in which a logo may be."""
