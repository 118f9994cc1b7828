"""Asks rehome for random edits of random programs, and checks each result (see README.md)."""
