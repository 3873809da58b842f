"""Encrypted columns in SQLAlchemy, with search and with rotation.

A column type sees one value and not its row, so these bind each value to its column alone. Whoever can write to the
database can still exchange values between rows. Search shows the database which values are equal.
"""

from typing import Any

import sqlalchemy as sa
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column

import mrae

# In a real program, load these from your secret store.
NOTES, EMAILS = mrae.Keyring.generate(), mrae.DeterministicKeyring.generate()


class Encrypted(sa.TypeDecorator[str]):
    """Text that is stored encrypted. Only under a `DeterministicKeyring` can it be searched, with `matching`."""

    impl = sa.LargeBinary
    cache_ok = True

    def __init__(self, keyring: mrae.Keyring | mrae.DeterministicKeyring, place: str) -> None:
        super().__init__()
        self.keyring, self.place = keyring, place

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> bytes | None:
        encrypt = self.keyring.seal if isinstance(self.keyring, mrae.Keyring) else self.keyring.encrypt
        return None if value is None else encrypt(value.encode(), associated_data=self.place)

    def process_result_value(self, value: bytes | None, dialect: sa.Dialect) -> str | None:
        decrypt = self.keyring.open if isinstance(self.keyring, mrae.Keyring) else self.keyring.decrypt
        return None if value is None else decrypt(value, associated_data=self.place).decode()


def stored(column: Any) -> sa.ColumnElement[bytes]:
    """The column's ciphertexts, as they are."""
    return sa.type_coerce(column, sa.LargeBinary)


def matching(column: Any, value: str) -> sa.ColumnElement[bool]:
    """Use this and not `==`, which would miss the rows that are still under an older key."""
    ciphertexts = column.type.keyring.encrypt_under_each_key(value.encode(), associated_data=column.type.place)
    return stored(column).in_(ciphertexts)


def rotate(session: Session, key: Any, column: Any) -> None:
    """Moves each value to the primary key, unless someone changes it meanwhile. It can be run again."""
    for row, old in session.execute(sa.select(key, stored(column)).where(column.is_not(None))).all():
        if new := column.type.keyring.reencrypt(old, associated_data=column.type.place):
            update = sa.update(column.class_).where(key == row, stored(column) == old)
            session.execute(update.values({column: stored(new)}))
    session.commit()


class Base(DeclarativeBase):
    pass


class User(Base):
    __tablename__ = "users"
    id: Mapped[int] = mapped_column(primary_key=True)
    email: Mapped[str] = mapped_column(Encrypted(EMAILS, "users.email"), index=True)
    note: Mapped[str | None] = mapped_column(Encrypted(NOTES, "users.note"))


if __name__ == "__main__":
    # Without `hide_parameters`, SQLAlchemy's errors and logs can show the plaintext.
    engine = sa.create_engine("sqlite://", hide_parameters=True)
    Base.metadata.create_all(engine)
    with Session(engine) as session:
        session.add_all([User(email="ada@example.org", note="pays late"), User(email="grace@example.org")])
        session.commit()
        note_of_ada = sa.select(User.note).where(matching(User.email, "ada@example.org"))
        assert session.scalars(note_of_ada).one() == "pays late"

        for keyring, column in [(EMAILS, User.email), (NOTES, User.note)]:
            assert isinstance(keyring, mrae.Keyring | mrae.DeterministicKeyring)
            old_key = keyring.primary
            keyring.make_primary(keyring.add())
            assert session.scalars(sa.select(User.id).where(matching(User.email, "grace@example.org"))).one() == 2
            rotate(session, User.id, column)
            keyring.disable(old_key)
        note_of_ada = sa.select(User.note).where(matching(User.email, "ada@example.org"))
        assert session.scalars(note_of_ada).one() == "pays late" and session.get_one(User, 2).note is None
    engine.dispose()
