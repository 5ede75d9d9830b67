"""Latent Dirichlet allocation on a matrix of counts. Nothing here knows of pages or words."""
