"""The campaign modules, adapted from house rules for Shadowrun 3rd edition."""
