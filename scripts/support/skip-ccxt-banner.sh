#!/bin/sh
# A shell for npm's scripts that leaves out one: ccxt's, which only asks GitHub for figures to print.
[ "$npm_package_name" = ccxt ] || exec sh "$@"
