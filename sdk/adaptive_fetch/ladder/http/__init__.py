"""One fetch's HTTP, above any transport."""
