"""Labels for topics, from the words and phrases of the notebook itself."""
