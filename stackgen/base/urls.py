"""Keeping credentials out of whatever is shown or written."""

import re

_USERINFO = r"(?<=://)[^/\s]*@"
_SECRET_QUERY = (
    r"(?i)(?<=\w)(\?)(?=[^\s#'\"]*?(?:token|sig|key|pass|secret|credential|auth)[\w-]*=)[^\s#'\"]*"
)


def without_credentials(text: str) -> str:
    """Drop `user:password@`, and a query that holds a token or signature, from each URL in `text`."""
    if "://" not in text:
        return text
    if "@" in text:
        text = re.sub(_USERINFO, "", text)
    return re.sub(_SECRET_QUERY, "", text) if "?" in text else text
