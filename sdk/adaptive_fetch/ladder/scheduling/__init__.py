"""When a fetch may run, and for how long."""
