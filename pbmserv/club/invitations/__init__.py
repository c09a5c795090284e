"""Offers of a game, and the invitations that fill its table."""
