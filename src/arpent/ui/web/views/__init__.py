"""The routes, one file for each view. Each reads the request, calls an action and names a template."""
