"""What is kept of how a site's and its pages' addresses were once written."""

from sqlalchemy import BigInteger, Boolean, Column, Table

from arpent.db.schema.base import belongs_to, metadata

# The sites that a user added with `http://`. One that was only found to answer there is not among them.
plain_sites = Table("plain_sites", metadata, belongs_to("site", primary_key=True))

# The ids that were given to pages while a key still depended on the case of a URL's percent-escapes.
page_aliases = Table(
    "page_aliases",
    metadata,
    belongs_to("site", primary_key=True),
    Column("alias", BigInteger, primary_key=True),
    Column("key", BigInteger, nullable=False, index=True),  # in `pages`
    Column("shown", Boolean, nullable=False),  # it is still the page's id; otherwise it only leads to the page
)
