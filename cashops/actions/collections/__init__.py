"""What monitors and people may do in collections, and the transports that carry it out."""
