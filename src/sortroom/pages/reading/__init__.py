"""A page's text: what is read when, how its pieces are joined, and how it is stored."""
