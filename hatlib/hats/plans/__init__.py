"""People's files of strategies, and marking them."""
