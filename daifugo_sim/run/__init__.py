"""A whole run: the user's line-up, cut into chunks and played on threads or a cluster."""
