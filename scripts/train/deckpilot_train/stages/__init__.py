"""The stages of training, in the order in which `pipeline` runs them."""
