"""What a scatter and a timeline show, for the window and for the matplotlib figure alike."""
