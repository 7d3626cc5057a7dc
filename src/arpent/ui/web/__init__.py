"""The web app: pages rendered on the server, over the same actions as the command line."""
