class MemveilError(Exception):
    """A call that failed. It holds no key, user id or content, as the toolkit may show it to the user.

    `code` is the server's, or else `unreachable`, `timeout` or `unexpected_reply`.
    """

    def __init__(
        self, message: str, *, code: str, status: int | None = None, trace_id: str | None = None
    ) -> None:
        super().__init__(message)
        self.code = code
        self.status = status
        self.trace_id = trace_id
