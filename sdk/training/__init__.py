"""Builds the model that chooses a page's main content. Not part of the installed package."""
