"""Widgets that the window and the wizards share."""
