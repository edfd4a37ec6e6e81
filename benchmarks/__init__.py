"""Time ifkit beside its peers, and write the book's page on speed: `make bench`."""
