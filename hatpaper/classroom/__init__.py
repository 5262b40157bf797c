"""Handouts, their answers and variants, and marking what students hand in."""
