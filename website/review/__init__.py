"""Questions that come back: a mark under each answer, and a page of those that are due."""
