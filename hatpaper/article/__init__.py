"""What makes notebooks a paper: numbering, links, bibliography and front matter."""
