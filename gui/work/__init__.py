"""The open work and what runs behind the window: the document, jobs, recovery and preferences."""
