"""An AI Core: chips, memory, accesses, pipes, and the checks that watch them."""
