"""What replies cost."""
