"""Who an HTTP request acts as, for each way of running a server."""

import hmac
from collections.abc import Callable

from qingtian_adapters.api.guard import Visitor
from qingtian_adapters.credentials import bearer_of
from qingtian_core.credentials import Caller
from qingtian_core.ports import Credentials, Transport

Identify = Callable[[str], Visitor]


def by_token(credentials: Credentials, transport_of: Callable[[Caller, str], Transport]) -> Identify:
    def identify(token: str) -> Visitor:
        caller = bearer_of(token)
        credential = credentials.find(caller)
        return Visitor(
            caller, credential, transport_of(caller, token) if credential and not credential.revoked else None
        )

    return identify


def or_the_adapters_own(own_token: str, transport: Transport, otherwise: Identify) -> Identify:
    """An adapter on another machine has no credentials file. Its own token is let in unless that file revokes it."""

    def identify(token: str) -> Visitor:
        visitor = otherwise(token)
        is_own = hmac.compare_digest(bearer_of(token).digest, bearer_of(own_token).digest)
        return Visitor(visitor.caller, None, transport) if is_own and visitor.credential is None else visitor

    return identify


def as_one(caller: Caller, transport: Transport) -> Identify:
    """For --no-auth. Each call is still admitted as that credential, so revoking it bites."""
    return lambda token: Visitor(caller, None, transport)


def nobody(token: str) -> Visitor:
    return Visitor(bearer_of(""), None, None)
