"""The ladder: `order.py` says which step runs when, and `steps/` holds one step a file."""
