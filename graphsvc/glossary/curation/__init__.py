"""A curator's decisions: what they are, what they do, and what awaits one."""
