"""The clustering wizard: from column roles to a trained map."""
