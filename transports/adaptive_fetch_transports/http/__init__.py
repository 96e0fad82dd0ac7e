"""HTTP/1.1 and HTTP/2 on httpcore, the connection layer of httpx."""
