"""What a front end can ask of Search Console."""
