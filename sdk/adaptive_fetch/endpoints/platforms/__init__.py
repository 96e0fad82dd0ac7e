"""One module a platform. Each has `read(link)`, and a row in `../table.py`."""
