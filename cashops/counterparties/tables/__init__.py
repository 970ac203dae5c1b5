"""The declaration of every table."""
