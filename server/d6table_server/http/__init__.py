"""What plain HTTP serves: the page, the catalogue, the schema, pictures and Foundry's packages."""
