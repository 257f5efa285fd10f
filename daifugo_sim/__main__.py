"""`python -m daifugo_sim`."""

from daifugo_sim.cli import main

main()
