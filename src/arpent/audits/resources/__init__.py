"""The images, styles, scripts, fonts, media and frames of a site: asked for, stored and listed."""
