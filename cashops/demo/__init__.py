"""What a project starts from: commented starter rules, or seeded synthetic data at any scale."""
