"""The proxies that the environment names."""

from urllib.parse import urlsplit

from biaswatch.platform.base.errors import InputError

_SCHEMES = ("http", "https", "socks5", "socks5h")


def check_proxies() -> None:
    """Raise an `InputError` that names a faulty variable. It shows no value, which may hold a password."""
    from urllib.request import getproxies

    proxies = getproxies()
    if "*" in (host.strip() for host in proxies.get("no", "").split(",")):
        return
    for kind in ("http", "https", "all"):
        if (url := proxies.get(kind)) and (problem := _problem(url if "://" in url else f"http://{url}")):
            raise InputError(
                f"The proxy in {kind.upper()}_PROXY (or {kind}_proxy) cannot be used: {problem}. "
                "Write it as http://HOST:PORT or socks5://HOST:PORT, or unset it."
            )


def _problem(url: str) -> str | None:
    import httpx2

    if url.partition("://")[0].lower() not in _SCHEMES:
        return f"it must begin with one of {', '.join(f'{scheme}://' for scheme in _SCHEMES)}"
    try:
        # Only the standard library checks that the port is in range.
        if (host := httpx2.URL(url).host) and "%" not in host and urlsplit(url).port != 0:
            return None
    except (ValueError, httpx2.InvalidURL):
        pass
    return "its host or port is not valid. In a password, write #, / and ? as %23, %2F and %3F"
