"""Reads the maps that players make for Domination and Conquest, and those in our own TOML form."""
