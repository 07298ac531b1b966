#!/bin/sh
# Stands in for Phase's Python, and exits when a game is dealt.
read -r _cards
echo '{"ready": "a stand-in"}'
read -r _deal
exit 1
