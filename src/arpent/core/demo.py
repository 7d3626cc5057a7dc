"""The hosts that the demo makes up. They are under `.example`, which no real site can be."""

DEMO_SITE = "tearoom.example"
DEMO_VENDORS = ("kettle.example", "infuser.example", "samovar.example", "strainer.example", "saucer.example")
