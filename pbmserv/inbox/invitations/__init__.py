"""Mail that makes an offer of a game, or answers one."""
