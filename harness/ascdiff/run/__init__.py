"""Running one case on every back end."""
