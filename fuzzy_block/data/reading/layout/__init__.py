"""Where the table is, how it is divided, and which columns are wanted."""
