"""Secrets that stand for an account. Only their hashes are stored."""

import hashlib
import secrets
from datetime import timedelta

from sqlalchemy import ColumnElement, delete, or_, select

from tagtrace.db.engine import db
from tagtrace.db.models import Token, TokenKind, User, now
from tagtrace.services.access import Actor
from tagtrace.services.errors import InvalidError, NotFoundError

_EXTENSION = "Browser extension"
SESSION_LIFETIME = timedelta(days=90)
_LIFETIMES = {
    TokenKind.session: SESSION_LIFETIME,
    TokenKind.connection_code: timedelta(minutes=10),
}


def issue(actor: Actor, kind: TokenKind, label: str = "") -> str:
    db.session.execute(delete(Token).where(Token.user_id == actor.id, Token.expires_at < now()))
    secret = f"tt_{secrets.token_urlsafe(32)}"
    expires_at = now() + _LIFETIMES[kind] if kind in _LIFETIMES else None
    db.session.add(
        Token(
            user_id=actor.id, kind=kind, digest=_digest(secret), label=label, expires_at=expires_at
        )
    )
    return secret


def holder(secret: str, kind: TokenKind) -> Actor | None:
    query = select(User.id, User.name).join(Token).where(_is(secret), _live(), Token.kind == kind)
    row = db.session.execute(query).first()
    return Actor(*row) if row else None


def redeem_connection_code(code: str) -> tuple[Actor, str]:
    """Swap the code that a signed-in page gave to the extension for an API token, once."""
    if (actor := holder(code, TokenKind.connection_code)) is None:
        raise InvalidError("code", "It has expired or been used. Press Connect on the site again")
    discard(code)
    return actor, issue(actor, TokenKind.api, _EXTENSION)


def has_extension(actor: Actor) -> bool:
    query = select(Token.id).filter_by(user_id=actor.id, label=_EXTENSION).limit(1)
    return db.session.scalar(query) is not None


def list_tokens(actor: Actor) -> list[Token]:
    lasting = Token.kind != TokenKind.connection_code
    query = select(Token).where(Token.user_id == actor.id, lasting, _live()).order_by(Token.id)
    return list(db.session.scalars(query))


def revoke(actor: Actor, token_id: int) -> None:
    token = db.session.get(Token, token_id)
    if token is None or token.user_id != actor.id:
        raise NotFoundError("token")
    db.session.delete(token)


def discard(secret: str) -> None:
    db.session.execute(delete(Token).where(_is(secret)))


def _digest(secret: str) -> str:
    # A fast hash is enough for 256 random bits.
    return hashlib.sha256(secret.encode()).hexdigest()


def _is(secret: str) -> ColumnElement[bool]:
    return Token.digest == _digest(secret)


def _live() -> ColumnElement[bool]:
    return or_(Token.expires_at.is_(None), Token.expires_at > now())
