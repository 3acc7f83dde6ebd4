"""Buying implants, limbs and bodies, and having them taken out."""
