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
    -- Empty if it was pushed.
    lane TEXT NOT NULL,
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
    -- Empty for a lane.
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

-- A lane is a build that is put together from its deployments whenever it is read.
CREATE TABLE lanes (
    id BIGINT PRIMARY KEY REFERENCES builds ON DELETE CASCADE,
    project BIGINT NOT NULL,
    name_key TEXT NOT NULL,
    -- Raising it locks the lane, and tells pages that there is news.
    pulse BIGINT NOT NULL,
    -- The pulse that its build's summary and figures are of.
    summarised BIGINT NOT NULL,
    UNIQUE (project, name_key)
);

CREATE TABLE deployments (
    id SERIAL_KEY,
    lane BIGINT NOT NULL REFERENCES lanes ON DELETE CASCADE,
    service TEXT NOT NULL,
    fingerprint BYTEA NOT NULL,
    -- It ships in programs and bundles, so it is no secret to keep as a hash.
    token TEXT NOT NULL UNIQUE,
    -- What a service that is pulled from calls itself, since anyone may ask it.
    token_hash TEXT NOT NULL UNIQUE,
    slot_count BIGINT NOT NULL,
    branch TEXT NOT NULL,
    git_commit TEXT NOT NULL,
    -- The present deployment that has taken its place, if any.
    heir BIGINT,
    revision BIGINT NOT NULL,
    deployed_at BIGINT NOT NULL,
    heard_at BIGINT,
    UNIQUE (lane, service, fingerprint)
);

CREATE TABLE deployment_contents (
    deployment BIGINT PRIMARY KEY REFERENCES deployments ON DELETE CASCADE,
    texts BYTEA NOT NULL,
    parcel BYTEA NOT NULL,
    -- The same build with the hits of those that it replaced. Its tests are named by their cases' ids.
    inheritance BYTEA
);

CREATE TABLE live_hits (
    deployment BIGINT NOT NULL REFERENCES deployments ON DELETE CASCADE,
    -- 0, or one that was deleted, stands for no case.
    test_case BIGINT NOT NULL,
    -- Whether the heir's inheritance has all of these.
    is_inherited BOOLEAN NOT NULL,
    slots BYTEA NOT NULL,
    PRIMARY KEY (deployment, test_case)
);

CREATE TABLE cases (
    id SERIAL_KEY,
    lane BIGINT NOT NULL REFERENCES lanes ON DELETE CASCADE,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL,
    outcome TEXT NOT NULL,
    due TEXT,
    has_overlapped BOOLEAN NOT NULL,
    last_run BIGINT,
    UNIQUE (lane, name_key)
);

-- Its times are in milliseconds. One that is running ends in the future.
CREATE TABLE case_runs (
    id SERIAL_KEY,
    test_case BIGINT NOT NULL REFERENCES cases ON DELETE CASCADE,
    lane BIGINT NOT NULL,
    began BIGINT NOT NULL,
    ended BIGINT NOT NULL
);
CREATE INDEX case_runs_by_end ON case_runs (lane, ended);
CREATE INDEX case_runs_by_case ON case_runs (test_case);

CREATE TABLE pull_addresses (
    id SERIAL_KEY,
    address TEXT NOT NULL UNIQUE,
    -- Why the last pull failed. Empty if it worked.
    problem TEXT NOT NULL
);

-- The newest of each branch.
CREATE TABLE graphs (
    project BIGINT NOT NULL REFERENCES projects ON DELETE CASCADE,
    -- The tree of sources, of which a project may have several.
    checkout TEXT NOT NULL,
    -- Empty if it is not known.
    branch TEXT NOT NULL,
    is_default BOOLEAN NOT NULL,
    -- Whether it offers or calls any API, and so may matter to other projects.
    has_apis BOOLEAN NOT NULL,
    revision BIGINT NOT NULL,
    uploaded_at BIGINT NOT NULL,
    parcel BYTEA NOT NULL,
    PRIMARY KEY (project, checkout, branch)
);

CREATE TABLE manual_cases (
    project BIGINT NOT NULL REFERENCES projects ON DELETE CASCADE,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL,
    -- One on each line.
    apis TEXT NOT NULL,
    PRIMARY KEY (project, name_key)
);
