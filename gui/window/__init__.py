"""The main window: its frame, menus and help, and opening and saving."""
