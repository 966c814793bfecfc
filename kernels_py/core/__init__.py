"""An AI Core: its chip, memories, pipes and registers, and the events that it announces."""
