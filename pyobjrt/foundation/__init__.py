"""Foundation's classes, constants and functions."""
