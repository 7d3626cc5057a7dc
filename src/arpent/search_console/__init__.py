"""Google Search Console: signing in, the days that are kept of it, and the clicks that they show."""
