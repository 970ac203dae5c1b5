"""The declarations of the collections tables."""
