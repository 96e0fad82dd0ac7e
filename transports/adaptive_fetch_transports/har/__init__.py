"""Recording and replay of HTTP as HAR 1.2."""
