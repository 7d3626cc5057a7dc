"""What is stored of Search Console."""
