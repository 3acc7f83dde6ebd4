"""What the campaign modules share: the house rules' terms, put into D6 Legend's."""
