"""Where in a reply each part's answer stands."""
