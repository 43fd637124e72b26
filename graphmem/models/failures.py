"""A call that failed, and what the failure means. Servers share statuses but not wording."""

import re
from dataclasses import dataclass

import httpx2

_TOO_LONG = re.compile(
    r"(prompt|input|request) is too (long|large)|context[ _](length|size|window|limit)"
    r"|too many (input )?tokens|exceeds the maximum number of tokens|request_body_too_large"
)
_NO_CREDIT = re.compile(r"credit balance|billing_|insufficient_quota|spend_limit|usage limits")
_UNKNOWN_MODEL = re.compile(
    r"model_not_found|(invalid|unknown|not a valid) model|model \S* ?(not found|does not exist)"
)
_BAD_KEY = re.compile(r"api_key|(invalid|incorrect|valid) api key|api key not valid")
_BAD_SETUP = re.compile(
    r"effort (parameter|level)|reasoning[_.]effort|support thinking|output_config"
    r"|inference_geo|organization(_| has been disabled)|cmek_|user_profile"
)
_FILTERED = re.compile(r"content[_ ](filter|policy)|moderation")


@dataclass
class CallError(Exception):
    """`status` is None when no response came."""

    status: int | None
    message: str
    code: str = ""
    retry_after: float | None = None
    should_retry: bool | None = None
    timed_out: bool = False

    @classmethod
    def from_exception(cls, error: Exception) -> "CallError":
        """Both SDKs keep the HTTP response on their errors, and chain the transport's error."""
        response: httpx2.Response | None = getattr(error, "response", None)
        if response is None:
            cause = error.__cause__ or error
            timed_out = isinstance(cause, httpx2.ReadTimeout)
            return cls(None, "no answer in time" if timed_out else str(cause), timed_out=timed_out)
        try:
            failure = cls.from_body(response.status_code, response.json())
        except ValueError:
            failure = cls(response.status_code, response.text or response.reason_phrase)
        failure.should_retry = {"true": True, "false": False}.get(response.headers.get("x-should-retry", ""))
        if re.fullmatch(r"[0-9]+(\.[0-9]+)?", seconds := response.headers.get("retry-after", "")):
            failure.retry_after = float(seconds)
        return failure

    @classmethod
    def from_body(cls, status: int, body: object) -> "CallError":
        error = body.get("error", body) if isinstance(body, dict) else body
        if not isinstance(error, dict):
            return cls(status, str(error))
        details = error.get("details")
        codes = [
            error.get("type"),
            error.get("code"),
            isinstance(details, dict) and details.get("error_code"),
        ]
        code = " ".join(code for code in codes if isinstance(code, str))
        return cls(status, str(error.get("message") or error), code)

    def mentions(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.search(f"{self.code} {self.message}".lower()))

    @property
    def rejected(self) -> bool:
        """The server read the request and found fault with it."""
        return self.status in (400, 422)

    @property
    def too_long(self) -> bool:
        # llama.cpp reports a context that fills up during generation as a 500.
        return self.status == 413 or ((self.rejected or self.status == 500) and self.mentions(_TOO_LONG))

    @property
    def filtered(self) -> bool:
        return self.status in (400, 403) and self.mentions(_FILTERED)

    @property
    def no_credit(self) -> bool:
        return self.status == 402 or (
            self.status in (400, 403, 429) and self.mentions(_NO_CREDIT) and not self.retry_after
        )

    @property
    def bad_key(self) -> bool:
        return self.status in (401, 403) or (self.rejected and self.mentions(_BAD_KEY))

    @property
    def unknown_model(self) -> bool:
        return self.status == 404 or (self.rejected and self.mentions(_UNKNOWN_MODEL))

    @property
    def bad_request(self) -> bool:
        """Rejected for what this one request holds, and not for the account or the settings."""
        general = self.no_credit or self.bad_key or self.unknown_model or self.mentions(_BAD_SETUP)
        return self.rejected and not general

    @property
    def busy(self) -> bool:
        """Turned away before any work was done."""
        return self.status in (429, 529) and not self.no_credit

    @property
    def transient(self) -> bool:
        # A timeout has used up minutes and may have been billed; the same request would do so again.
        if self.timed_out or self.too_long:
            return False
        if self.should_retry is not None:
            return self.should_retry
        return self.status is None or self.busy or self.status in (408, 409) or self.status >= 500
