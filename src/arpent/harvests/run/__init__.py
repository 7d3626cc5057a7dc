"""The documentation job: from a vendor's name to its pages as Markdown, or to the reason that there are none."""
