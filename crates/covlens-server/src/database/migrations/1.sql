-- Times are in seconds since 1970. A name_key is its name in lower case.

CREATE TABLE projects (
    id SERIAL_KEY,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL UNIQUE,
    settings TEXT NOT NULL,
    default_branch TEXT,
    -- Raising it locks the project, and numbers its uploads.
    revision BIGINT NOT NULL
);

CREATE TABLE builds (
    id SERIAL_KEY,
    project BIGINT NOT NULL REFERENCES projects ON DELETE CASCADE,
    -- These two are empty if they are not known.
    branch TEXT NOT NULL,
    git_commit TEXT NOT NULL,
    is_exact BOOLEAN NOT NULL,
    is_integration BOOLEAN NOT NULL DEFAULT FALSE,
    -- Whether it is the newest of its branch.
    is_head BOOLEAN NOT NULL DEFAULT FALSE,
    commit_time BIGINT NOT NULL,
    revision BIGINT NOT NULL,
    uploaded_at BIGINT NOT NULL,
    -- JSON, under the project's present settings.
    summary TEXT NOT NULL
);
CREATE INDEX builds_by_revision ON builds (project, revision);
CREATE INDEX builds_by_branch ON builds (project, branch, commit_time, revision);
CREATE INDEX heads ON builds (project, commit_time) WHERE is_head;
CREATE INDEX builds_by_commit ON builds (project, git_commit);

CREATE TABLE build_contents (
    build BIGINT PRIMARY KEY REFERENCES builds ON DELETE CASCADE,
    -- Those of its own branch, with spaces between them.
    latest_commits TEXT NOT NULL,
    figures BYTEA NOT NULL,
    -- The hashes of the sources that it needs, end to end.
    texts BYTEA NOT NULL,
    parcel BYTEA NOT NULL
);

-- Only for a build that is joined from several uploads.
CREATE TABLE build_parts (
    build BIGINT NOT NULL REFERENCES builds ON DELETE CASCADE,
    position BIGINT NOT NULL,
    parcel BYTEA NOT NULL,
    PRIMARY KEY (build, position)
);

CREATE TABLE build_features (
    build BIGINT NOT NULL REFERENCES builds ON DELETE CASCADE,
    branch TEXT NOT NULL,
    -- With spaces between them.
    commits TEXT NOT NULL,
    PRIMARY KEY (build, branch)
);

CREATE TABLE receipts (
    project BIGINT NOT NULL REFERENCES projects ON DELETE CASCADE,
    fingerprint BYTEA NOT NULL,
    build BIGINT NOT NULL REFERENCES builds ON DELETE CASCADE,
    PRIMARY KEY (project, fingerprint)
);
CREATE INDEX receipts_by_build ON receipts (build);

-- Projects share none, so that nobody can ask whether another project has a text.
CREATE TABLE sources (
    project BIGINT NOT NULL REFERENCES projects ON DELETE CASCADE,
    hash BYTEA NOT NULL,
    content BYTEA NOT NULL,
    PRIMARY KEY (project, hash)
);

CREATE TABLE people (
    id SERIAL_KEY,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL UNIQUE,
    password_hash TEXT NOT NULL,
    is_admin BOOLEAN NOT NULL
);

CREATE TABLE members (
    person BIGINT NOT NULL REFERENCES people ON DELETE CASCADE,
    project BIGINT NOT NULL REFERENCES projects ON DELETE CASCADE,
    role TEXT NOT NULL,
    PRIMARY KEY (person, project)
);

CREATE TABLE tokens (
    id SERIAL_KEY,
    hash BYTEA NOT NULL UNIQUE,
    name TEXT NOT NULL,
    -- Without one, it holds for all projects.
    project BIGINT REFERENCES projects ON DELETE CASCADE,
    role TEXT NOT NULL,
    is_from_environment BOOLEAN NOT NULL,
    is_revoked BOOLEAN NOT NULL,
    created_at BIGINT NOT NULL
);

CREATE TABLE sessions (
    hash BYTEA PRIMARY KEY,
    person BIGINT REFERENCES people ON DELETE CASCADE,
    token BIGINT REFERENCES tokens ON DELETE CASCADE,
    expires_at BIGINT NOT NULL
);

CREATE TABLE requirements (
    id SERIAL_KEY,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL UNIQUE,
    description TEXT NOT NULL
);

CREATE TABLE requirement_links (
    requirement BIGINT NOT NULL REFERENCES requirements ON DELETE CASCADE,
    -- A deleted project must not make a requirement look better covered.
    project BIGINT REFERENCES projects ON DELETE SET NULL,
    branch TEXT NOT NULL,
    measured_on TEXT,
    position BIGINT NOT NULL,
    PRIMARY KEY (requirement, position)
);
CREATE INDEX requirement_links_by_branch ON requirement_links (project, branch);
