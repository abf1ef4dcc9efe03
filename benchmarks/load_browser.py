"""What a browser sends with each request."""

CSRF = "a" * 32


def signed_in(session_cookie: str) -> dict[str, str]:
    return {
        "Cookie": f"{session_cookie}; csrftoken={CSRF}",
        "X-CSRFToken": CSRF,
        "Accept-Language": "en-GB,en;q=0.9",
        "Content-Type": "application/json",
    }
