"""One product's run and a batch of them: the steps, the merge with stored pages, and the verdict."""
