//! Finds builds. On a branch, the newest is that of the latest commit, whenever it was pushed.

use anyhow::Result;
use covlens_formats::Snapshot;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::summary::Summary;
use super::view::{MOST_LANES, View};
use crate::database::{Connection, Parameter, Row};
use crate::projects::Project;
use crate::refusal::{absent, invalid};

/// Of one commit, what was pushed goes before a lane, so that a gate in CI judges its own build.
const LATEST_COMMIT_FIRST: &str = "commit_time DESC, lane = '' DESC, is_exact DESC, revision DESC";
const MOST_HOLDERS: u32 = 5;
const LONGEST_LIST: u32 = 200;

#[derive(Clone, Serialize, JsonSchema)]
#[schemars(rename = "Build")]
pub struct Listed {
    pub id: i64,
    /// Its id, with those of any lanes whose hits count too. Its record is fetched by this.
    pub view: String,
    /// Null if it was pushed.
    pub lane: Option<String>,
    pub branch: Option<String>,
    pub commit: Option<String>,
    /// In seconds since 1970, as is `uploaded_at`.
    pub commit_time: i64,
    pub uploaded_at: i64,
    /// From the server's root.
    pub page: String,
    #[serde(skip)]
    pub revision: i64,
    #[serde(flatten)]
    pub summary: Summary,
}

#[derive(Clone, Default, Deserialize, JsonSchema)]
pub struct Filter {
    pub branch: Option<String>,
    /// A hash, or its start.
    pub commit: Option<String>,
    /// For only lanes, or only what was pushed.
    pub live: Option<bool>,
    /// 50 unless it is given, and at most 200.
    pub limit: Option<u32>,
    /// How many to pass over.
    pub offset: Option<u32>,
}

impl Listed {
    fn read(project: &Project, row: Row) -> Result<Self> {
        let known = |text: String| (!text.is_empty()).then_some(text);
        let id: i64 = row.get("id")?;
        Ok(Self {
            id,
            view: id.to_string(),
            lane: known(row.get("lane")?),
            branch: known(row.get("branch")?),
            commit: known(row.get("git_commit")?),
            commit_time: row.get("commit_time")?,
            uploaded_at: row.get("uploaded_at")?,
            page: project.build_page(&id),
            revision: row.get("revision")?,
            summary: serde_json::from_str(&row.get::<String>("summary")?)?,
        })
    }

    pub fn in_view(self, project: &Project, view: &View) -> Self {
        Self {
            view: view.to_string(),
            page: project.build_page(view),
            ..self
        }
    }

    /// Another of its pages.
    pub fn address(&self, page: &str) -> String {
        format!("{}{page}", self.page.trim_end_matches("index.html"))
    }

    /// As a point of a trend.
    pub fn snapshot(&self) -> Snapshot {
        let time = Timestamp::from_second(self.commit_time).ok();
        Snapshot {
            date: time.map(|it| it.to_string()),
            commit: self.commit.clone(),
            totals: self.summary.totals,
            mutation: self.summary.mutation,
            is_mutation_partial: self.summary.mutation_is_partial,
            ..Snapshot::default()
        }
    }
}

/// `rest` follows a condition on the project, which is `$1`.
fn select(
    db: &mut Connection,
    project: &Project,
    rest: &str,
    parameters: &[&dyn Parameter],
) -> Result<Vec<Listed>> {
    let sql = format!("SELECT * FROM builds WHERE project = $1 {rest}");
    let parameters = [&[&project.id as &dyn Parameter], parameters].concat();
    db.all(&sql, &parameters, |row| Listed::read(project, row))
}

pub fn all(db: &mut Connection, project: &Project) -> Result<Vec<Listed>> {
    select(db, project, "", &[])
}

pub fn one(db: &mut Connection, project: &Project, id: i64) -> Result<Listed> {
    let mut found = select(db, project, "AND id = $2", &[&id])?;
    found.pop().ok_or_else(|| absent("build"))
}

/// Newest first.
pub fn matching(db: &mut Connection, project: &Project, filter: &Filter) -> Result<Vec<Listed>> {
    let limit = i64::from(filter.limit.unwrap_or(50).min(LONGEST_LIST));
    let offset = i64::from(filter.offset.unwrap_or(0));
    let commit = filter.commit.as_deref();
    let commit = commit.map(|it| full_commit(db, project, it)).transpose()?;
    let mut parameters: Vec<&dyn Parameter> = vec![&limit, &offset];
    let mut rest = String::new();
    for (column, value) in [("branch", &filter.branch), ("git_commit", &commit)] {
        if let Some(value) = value {
            parameters.push(value);
            rest += &format!("AND {column} = ${} ", parameters.len() + 1);
        }
    }
    rest += match filter.live {
        Some(true) => "AND lane <> '' ",
        Some(false) => "AND lane = '' ",
        None => "",
    };
    let order = match (&commit, &filter.branch) {
        (Some(_), _) => "lane = '' DESC, is_exact DESC, revision DESC",
        (None, Some(_)) => LATEST_COMMIT_FIRST,
        (None, None) => "revision DESC",
    };
    rest += &format!("ORDER BY {order} LIMIT $2 OFFSET $3");
    select(db, project, &rest, &parameters)
}

fn full_commit(db: &mut Connection, project: &Project, start: &str) -> Result<String> {
    let start = start.trim().to_ascii_lowercase();
    if start.is_empty() || !start.bytes().all(|it| it.is_ascii_hexdigit()) {
        return Err(invalid("a commit is given by its hash"));
    }
    let sql = "SELECT DISTINCT git_commit FROM builds
               WHERE project = $1 AND git_commit LIKE $2 LIMIT 2";
    let pattern = format!("{start}%");
    let mut commits = db.all(sql, &[&project.id, &pattern], |row| row.get("git_commit"))?;
    match commits.len() {
        0 | 1 => Ok(commits.pop().unwrap_or(start)),
        _ => Err(invalid(format!("several commits start with {start}"))),
    }
}

pub fn head(db: &mut Connection, project: &Project, branch: &str) -> Result<Option<Listed>> {
    let rest = format!("AND branch = $2 ORDER BY {LATEST_COMMIT_FIRST} LIMIT 1");
    Ok(select(db, project, &rest, &[&branch])?.pop())
}

pub fn pushed_head(db: &mut Connection, project: &Project, branch: &str) -> Result<Option<Listed>> {
    let rest = format!("AND branch = $2 AND lane = '' ORDER BY {LATEST_COMMIT_FIRST} LIMIT 1");
    Ok(select(db, project, &rest, &[&branch])?.pop())
}

/// That of the default branch, or else the one that was pushed last, or else a lane.
pub fn main_head(db: &mut Connection, project: &Project) -> Result<Option<Listed>> {
    if let Some(branch) = &project.default_branch
        && let Some(head) = pushed_head(db, project, branch)?
    {
        return Ok(Some(head));
    }
    Ok(select(
        db,
        project,
        "ORDER BY lane = '' DESC, revision DESC LIMIT 1",
        &[],
    )?
    .pop())
}

/// The one that was deployed to last comes first.
pub fn lanes(db: &mut Connection, project: &Project) -> Result<Vec<Listed>> {
    let rest = "AND id IN (SELECT id FROM lanes WHERE project = $1) ORDER BY revision DESC";
    select(db, project, rest, &[])
}

/// Those that run the branch, or one into which it was merged.
pub fn lanes_holding(db: &mut Connection, project: &Project, branch: &str) -> Result<Vec<Listed>> {
    let rest = format!(
        "AND id IN (SELECT id FROM lanes WHERE project = $1)
         AND (EXISTS (SELECT 1 FROM deployments WHERE deployments.lane = builds.id AND branch = $2)
              OR EXISTS (SELECT 1 FROM build_features WHERE build = builds.id AND branch = $2))
         ORDER BY revision DESC LIMIT {MOST_LANES}"
    );
    select(db, project, &rest, &[&branch])
}

/// Each branch's newest, the one that was pushed last first.
pub fn heads(db: &mut Connection, project: &Project) -> Result<Vec<Listed>> {
    let rest = "AND is_head AND branch <> '' ORDER BY revision DESC";
    select(db, project, rest, &[])
}

/// After the branch's builds have changed. The project has to be locked.
pub fn mark_head(db: &mut Connection, project: &Project, branch: &str) -> Result<()> {
    let Some(head) = head(db, project, branch)? else {
        return Ok(());
    };
    let sql = "UPDATE builds SET is_head = (id = $3)
               WHERE project = $1 AND branch = $2 AND (is_head OR id = $3)";
    db.execute(sql, &[&project.id, &branch, &head.id])
}

/// On its branch, oldest first.
pub fn before(
    db: &mut Connection,
    project: &Project,
    build: &Listed,
    count: i64,
) -> Result<Vec<Listed>> {
    let rest = format!(
        "AND branch = $2 AND lane = '' AND (commit_time, revision) < ($3, $4)
         ORDER BY {LATEST_COMMIT_FIRST} LIMIT $5"
    );
    let branch = build.branch.as_deref().unwrap_or_default();
    let parameters: [&dyn Parameter; 4] = [&branch, &build.commit_time, &build.revision, &count];
    let mut earlier = select(db, project, &rest, &parameters)?;
    earlier.reverse();
    Ok(earlier)
}

/// That of the first of the commits which has one. One without edits is preferred.
pub fn nearest(
    db: &mut Connection,
    project: &Project,
    commits: &[String],
    label: Option<&String>,
) -> Result<Option<Listed>> {
    let sql = "SELECT * FROM builds WHERE project = $1 AND lane = '' AND git_commit IN ({list})";
    for some in commits.chunks(100) {
        let found = db.all_among(sql, (&project.id, some), |row| Listed::read(project, row))?;
        let has_label = |build: &Listed| label.is_none_or(|it| build.summary.labels.contains(it));
        let nearest = found.into_iter().filter(has_label).min_by_key(|build| {
            let distance = some.iter().position(|it| build.commit.as_ref() == Some(it));
            let is_inexact = build.summary.stale || build.summary.has_edits;
            (distance, is_inexact, -build.revision)
        });
        if nearest.is_some() {
            return Ok(nearest);
        }
    }
    Ok(None)
}

/// Which builds of other branches are asked for.
pub enum Holders<'a> {
    Named(&'a str),
    /// Of the branches into which features were merged, and which are no features themselves.
    Integrations,
    Others,
}

/// The latest few heads that have traced commits to `branch`, each with those.
pub fn heads_holding(
    db: &mut Connection,
    project: &Project,
    branch: &str,
    holders: &Holders,
) -> Result<Vec<(Listed, String)>> {
    // A feature that was cut from an integration branch has its merges too.
    let is_integration = "(is_integration AND builds.branch NOT IN
                           (SELECT branch FROM requirement_links WHERE project = $1))";
    let mut parameters: Vec<&dyn Parameter> = vec![&project.id, &branch];
    let condition = match holders {
        Holders::Named(name) => {
            parameters.push(name);
            "builds.branch = $3".to_owned()
        }
        Holders::Integrations => is_integration.to_owned(),
        Holders::Others => format!("NOT {is_integration}"),
    };
    let sql = format!(
        "SELECT builds.*, commits FROM builds JOIN build_features ON build = id
         WHERE project = $1 AND is_head AND build_features.branch = $2 AND {condition}
         ORDER BY {LATEST_COMMIT_FIRST} LIMIT {MOST_HOLDERS}"
    );
    db.all(&sql, &parameters, |row| {
        let commits = row.get("commits")?;
        Ok((Listed::read(project, row)?, commits))
    })
}
