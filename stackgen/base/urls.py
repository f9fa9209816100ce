"""Keeping credentials out of whatever is shown or written."""

import re

_USERINFO = re.compile(r"(?<=://)[^/\s]*@")
_SECRET_QUERY = re.compile(
    r"(?<=\w)(\?)(?=[^\s#'\"]*?(?:token|sig|key|pass|secret|credential|auth)[\w-]*=)[^\s#'\"]*", re.IGNORECASE
)


def without_credentials(text: str) -> str:
    """Drop `user:password@`, and a query that holds a token or signature, from each URL in `text`."""
    return _SECRET_QUERY.sub("", _USERINFO.sub("", text)) if "://" in text else text
