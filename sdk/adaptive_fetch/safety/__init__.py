"""The safety line: which URLs may be read, what stays secret, and how fast to ask."""
