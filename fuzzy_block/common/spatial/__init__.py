"""A k-d tree and its searches, for finding DBSCAN's clusters and for assigning points to them."""
