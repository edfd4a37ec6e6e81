"""Plumbing that knows nothing of IF sets: arrays, checks, files and logs."""
