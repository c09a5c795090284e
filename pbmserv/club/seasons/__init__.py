"""Games that the club arranges itself: the rounds of a season, and the ladder."""
