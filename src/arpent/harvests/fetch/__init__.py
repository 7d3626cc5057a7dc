"""A product's requests: conditional where possible, and escalated where a host blocks them."""
