"""What callers see: the result, its vocabulary and the options."""
