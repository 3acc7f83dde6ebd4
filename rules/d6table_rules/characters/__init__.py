"""Who a character is, what they roll and how they fare."""
