"""The general duel model: one policy and value for any deck, from self-play in the simulator."""
