"""The HTTP server, its requests, and the page in `page/`."""
