"""What can be put to the test: this SDK, a Node module, or a command."""
