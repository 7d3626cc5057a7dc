project = "Kettle"
copyright = "Brewed in the footer"
html_theme = "classic"
html_baseurl = "https://docs.kettle.test/"
