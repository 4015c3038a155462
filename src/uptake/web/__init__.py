"""The site and its JSON API: parse, call a query, render."""
