#!/bin/sh
# Stands in for the Coworld host's process. Whoever runs the script listens on the port for it.
cp inputs/results.json "$COGAME_RESULTS_URI"
echo "$COGAME_PORT" >port.part
mv port.part port
exec sleep 600
