"""What a commit changes in the code of the objective, statement by statement."""
