"""What the windows of the blocks are made of."""
