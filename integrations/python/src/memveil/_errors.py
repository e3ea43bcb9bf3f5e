# With these codes the server refuses a write because the user or the session is being forgotten.
CLOSED_TO_WRITES = {"erasure_in_progress", "user_suppressed", "user_restricted", "session_erased"}


class MemveilError(Exception):
    """A call that failed. It holds no key, user id or content.

    `code` is the server's, or else `unreachable`, `timeout` or `bad_reply`. Later servers may add more.
    """

    def __init__(
        self,
        code: str,
        message: str,
        *,
        status: int | None = None,
        field: str | None = None,
        trace_id: str | None = None,
        current_version: int | None = None,
        effect_status: str | None = None,
    ) -> None:
        # Both go into `args`, so that the error can be pickled.
        super().__init__(code, message)
        self.code = code
        self.status = status
        """None when no reply came."""
        self.field = field
        self.trace_id = trace_id
        self.current_version = current_version
        """Set when `code` is `stale_checkpoint`."""
        self.effect_status = effect_status
        """Set when `code` is `effect_claimed`."""
        self.may_have_run = False
        """Whether an attempt met an outage, and so may have taken effect unseen."""

    def __str__(self) -> str:
        return str(self.args[1])
