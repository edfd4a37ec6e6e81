"""The algebra of IF pairs. Its public names are exported by `ifkit` itself."""
