"""The line protocol of docs/other-languages.md: a request in JSON, and a move in answer.

    request        its keys
    writing        the request for a view
    bot_process    asking a bot

For `serve`, a line becomes a view again. Compiled code trusts a view, so all in it is checked.

    reading        the line, the rules and the moves, and from the next two the whole view
    holdings       the cards, the counts and the titles
    tables         the table, which `following` works out from the turns where it is left out
"""
