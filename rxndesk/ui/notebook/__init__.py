"""The Notebook workspace: finding entries, and writing beside them."""
