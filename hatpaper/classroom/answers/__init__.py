"""What goes to the key alone."""
