"""What people may do. Each change is made by a named actor, and audited in the same transaction."""
