"""Figure code too long to stand in a chapter: one module for each chapter."""
