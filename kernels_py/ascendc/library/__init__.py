"""The vendor's high-level routines. Each is modelled by its effects, not by its instructions."""
