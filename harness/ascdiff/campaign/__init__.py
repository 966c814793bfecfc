"""Campaigns: drawing cases, steering, shrinking, and keeping what is found."""
