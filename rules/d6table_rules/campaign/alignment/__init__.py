"""Saint and sinner: two scores that only the GM sees, and the powers that they unlock."""
