"""What plain HTTP serves: the page, the catalogue, the schema and Foundry's packages."""
