"""Reading separated and aligned text."""
