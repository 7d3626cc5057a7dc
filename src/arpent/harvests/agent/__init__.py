"""The model loop. It opens pages and proposes places through the functions it is given, and stores nothing."""
