"""The vector unit's calls that compute from the Unified Buffer into the Unified Buffer."""
