"""What a briefing is made of: the overview, the cards, and what a report may show."""
