site_name: Kettle
site_url: https://docs.kettle.test/
site_description: Kettle runs jobs from a queue, and tries them again when they fail.
copyright: Brewed in the footer
theme:
  name: material
  font: false
  features: [content.code.copy, navigation.footer]
markdown_extensions:
  - admonition
  - def_list
  - footnotes
  - toc: {permalink: true}
  - pymdownx.details
  - pymdownx.highlight
  - pymdownx.superfences
  - pymdownx.tabbed: {alternate_style: true}
