CREATE TABLE sessions (
    id        INTEGER PRIMARY KEY,
    sid       TEXT NOT NULL UNIQUE,
    token     TEXT NOT NULL UNIQUE,
    rules     TEXT NOT NULL,
    task      TEXT NOT NULL,
    opened_ms INTEGER NOT NULL
) STRICT;

CREATE TABLE entries (
    session INTEGER NOT NULL REFERENCES sessions,
    seq     INTEGER NOT NULL,
    kind    TEXT NOT NULL,
    id      TEXT NOT NULL,
    op      TEXT NOT NULL,
    text    TEXT NOT NULL,
    at_ms   INTEGER NOT NULL,
    PRIMARY KEY (session, seq)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER sessions_no_update BEFORE UPDATE ON sessions BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER sessions_no_delete BEFORE DELETE ON sessions BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER entries_no_update BEFORE UPDATE ON entries BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER entries_no_delete BEFORE DELETE ON entries BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
