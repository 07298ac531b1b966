"""Trains a deckpilot model folder. Games and features come from the deckpilot binary."""
