"""Listing adequate sets, and their symmetries."""
