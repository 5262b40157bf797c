"""Marking the assignment: finding submissions, running them, and writing marks and feedback."""
