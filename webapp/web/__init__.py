"""HTTP and nothing else: guards, headers, and in `routes` one blueprint for each resource."""
