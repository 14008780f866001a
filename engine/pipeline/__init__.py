"""The stages put together: the recipe, training, the model, the analysis and scoring."""
