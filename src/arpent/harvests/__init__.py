"""The harvest: from a vendor's name to its documentation as Markdown, or to the reason that there is none."""
