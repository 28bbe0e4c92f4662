"""Picture files, through Pillow."""
