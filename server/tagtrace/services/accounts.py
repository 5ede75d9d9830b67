"""Accounts and passwords."""

import hmac
import secrets
from dataclasses import dataclass

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError
from sqlalchemy import select

from tagtrace.db.engine import db
from tagtrace.db.models import Instance, User
from tagtrace.services.access import Actor
from tagtrace.services.errors import InvalidError, NotFoundError
from tagtrace.services.inputs import AccountInput, name_key, parse

_hasher = PasswordHasher()


@dataclass(frozen=True)
class NewAccount:
    name: str
    password_hash: str


def prepare(name: str, password: str) -> NewAccount:
    """Check a name and hash a password. It is slow by design, so do it before the transaction."""
    account = parse(AccountInput, name=name, password=password)
    return NewAccount(account.name, _hasher.hash(account.password))


def create(account: NewAccount) -> Actor:
    if _find(account.name):
        raise InvalidError("name", "That name is taken")
    user = User(
        name=account.name,
        name_key=name_key(account.name),
        public_id=secrets.token_hex(12),
        password_hash=account.password_hash,
    )
    db.session.add(user)
    db.session.flush()
    return Actor(user.id, user.name)


def named(name: str) -> Actor:
    if (user := _find(name)) is None:
        raise NotFoundError(f"account as {name!r}")
    return Actor(user.id, user.name)


def check_password(name: str, password: str) -> Actor | None:
    if (user := _find(name)) is None:
        # The same wait as for a wrong password, so that names cannot be told by timing.
        _hasher.hash(password)
        return None
    try:
        _hasher.verify(user.password_hash, password)
    except VerifyMismatchError:
        return None
    return Actor(user.id, user.name)


def user_of(actor: Actor) -> User:
    return db.session.get_one(User, actor.id)


def secret_key() -> str:
    return db.session.scalars(select(Instance.secret_key)).one()


def signature(purpose: str) -> str:
    """A code that only this server can make."""
    return hmac.new(secret_key().encode(), purpose.encode(), "sha256").hexdigest()[:32]


def setup_code() -> str | None:
    """The secret part of the link that claims the first account. None once there is one."""
    return None if db.session.scalar(select(User.id).limit(1)) else signature("first account")


def check_setup_code(code: str) -> None:
    expected = setup_code()
    if expected is None or not hmac.compare_digest(code.encode(), expected.encode()):
        raise NotFoundError("link, or the first account has already been made")


def _find(name: str) -> User | None:
    return db.session.scalar(select(User).where(User.name_key == name_key(name)))
