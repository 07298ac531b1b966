"""Trains a deckpilot model folder from a deck list. Games and features come from the deckpilot binary."""
