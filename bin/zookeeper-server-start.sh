#!/bin/sh
echo "Sololog needs no ZooKeeper, so there is nothing to start. Run kafka-server-start.sh by itself."
