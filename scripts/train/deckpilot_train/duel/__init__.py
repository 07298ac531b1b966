"""Trains a duel model on games of a real engine."""
