"""`python -m daifugo_sim`."""

from daifugo_sim.cli import main

if __name__ == "__main__":
    main()
