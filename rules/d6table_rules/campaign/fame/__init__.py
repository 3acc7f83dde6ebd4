"""Fame, the titles that go with it, and standing with the world's organisations."""
