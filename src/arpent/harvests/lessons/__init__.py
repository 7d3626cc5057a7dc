"""What earlier runs learned of vendors and platforms."""
