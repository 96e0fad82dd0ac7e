"""Each step is an async generator: it takes the Climb and yields Candidates."""
