"""What the properties dialog and the scatter window are both made of."""
