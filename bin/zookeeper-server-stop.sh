#!/bin/sh
echo "Sololog needs no ZooKeeper, so there is nothing to stop."
