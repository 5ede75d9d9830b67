"""Users' files and pasted text: read into plain records, and written from them."""
