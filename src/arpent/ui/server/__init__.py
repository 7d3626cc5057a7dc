"""What the web app and the API share: the process, who is calling, and what is refused before any route."""
