"""The Automatic method: candidates for each count, their borders, and the choice among them."""
