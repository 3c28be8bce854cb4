//! Builds: one for each commit of a branch, joined from what its platforms push.

pub mod changes;
pub mod figures;
pub mod listing;
pub mod sources;
pub mod summary;
pub mod uploading;
pub mod view;
pub mod writing;

use anyhow::Result;
use covlens_model::Build;
use covlens_store::parcel;

use crate::database::Connection;
use crate::live::gathering;
use crate::projects::Project;
use crate::refusal::absent;

/// As it was pushed, or as its lane is now.
fn whole(db: &mut Connection, project: &Project, id: i64) -> Result<Build> {
    let sql = "SELECT parcel FROM build_contents JOIN builds ON id = build
               WHERE id = $1 AND project = $2";
    let bytes: Option<Vec<u8>> = db.first(sql, &[&id, &project.id], |row| row.get("parcel"))?;
    match &bytes.ok_or_else(|| absent("build"))?[..] {
        [] => gathering::lane(db, project.id, id),
        bytes => parcel::unpack_stored(bytes),
    }
}

/// The uploads that it is joined from, the oldest first.
pub fn parts(db: &mut Connection, project: &Project, id: i64) -> Result<Vec<Build>> {
    let sql = "SELECT parcel FROM build_parts JOIN builds ON id = build
               WHERE id = $1 AND project = $2 ORDER BY position";
    let parts = db.all(sql, &[&id, &project.id], |row| {
        parcel::unpack_stored(&row.get::<Vec<u8>>("parcel")?)
    })?;
    match parts.is_empty() {
        true => Ok(vec![whole(db, project, id)?]),
        false => Ok(parts),
    }
}
