"""OpenAPI and Swagger descriptions, as pages of Markdown."""
