"""Search in harvested documentation. A harvest is indexed when it is first searched, so that no run pays for it."""
