"""Commands that look after a project. They import what they need when called, so that others start quickly."""
