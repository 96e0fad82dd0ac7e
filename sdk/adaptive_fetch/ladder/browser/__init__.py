"""What the two Chrome steps share: a judged render, the JSON that it loaded, and the person."""
