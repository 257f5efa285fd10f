"""The UECda contest's protocol, from both sides. docs/contest.md describes it."""
