-- Sources and outlines by content hash, each compressed on its own.
CREATE TABLE blobs (
    hash BLOB PRIMARY KEY,
    content BLOB NOT NULL
) STRICT;

-- A record is never changed once it is written.
CREATE TABLE records (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    git_commit TEXT,
    branch TEXT,
    label TEXT,
    files BLOB NOT NULL,
    head BLOB NOT NULL,
    tests BLOB NOT NULL
) STRICT;

CREATE TABLE test_hits (
    record INTEGER NOT NULL REFERENCES records ON DELETE CASCADE,
    position INTEGER NOT NULL,
    hits BLOB NOT NULL,
    PRIMARY KEY (record, position)
) STRICT;

CREATE TABLE pointers (
    name TEXT PRIMARY KEY,
    record INTEGER NOT NULL REFERENCES records
) STRICT;
