"""The best win as a function of p: patterns, their envelope, and the formulas for Ψ."""
