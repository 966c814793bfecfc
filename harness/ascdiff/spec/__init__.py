"""What a user's spec is made of: the kernel, its launch, its data and its strategies."""
