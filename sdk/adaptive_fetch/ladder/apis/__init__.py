"""Asking outside services: platforms' APIs, yt-dlp, the reader and the archive."""
