"""What is said of the target: its rates, what drives it, and how well it is predicted."""
