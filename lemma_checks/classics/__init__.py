r"""Classical results of probability, learning theory and optimization

Seen: Each statement is given in its usual textbook form, with the place where it is commonly attributed. We
    have not compared them with the originals word for word, so a failure would mean that we misquoted one.

Each module is one result and one wrong edit of it, written with the public names alone. Where a result speaks
of every law, matrix or function, its claim says which of them are searched.

Parameters:
    law: the law of each variable, as atoms and their weights
    n: the number of variables or steps
    d: the dimension
    delta: the failure probability $\delta$
    eps: the accuracy $\varepsilon$
"""
