"""What the console reads and does. Each function here is an API route, and is what the pages call."""
