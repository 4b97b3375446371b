"""Goals: work counts only once it is evidenced, recorded and charged.

`desk.py` is `store.progress`, and the files beside it are its parts, such as `goals` and `quota`.
`answers.py` is what the inbox calls. The folders hold the inner workings.
"""
