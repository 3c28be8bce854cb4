//! Tells the server which sources are about to run in a lane.

use anyhow::Result;
use covlens_client::team::{Deployed, TeamServer};
use covlens_model::{BaseRecord, Build, ProjectPath};
use covlens_store::Sources;

use crate::Project;
use crate::draft::Draft;
use crate::team::PushOptions;
use crate::team::pushing::{build, upload};

/// For a checkout without a branch.
const DEFAULT_LANE: &str = "default";

pub struct LiveOptions {
    pub server: TeamServer,
    pub project: String,
    pub lane: Option<String>,
    pub service: Option<ProjectPath>,
    pub branch: Option<String>,
    pub base: Option<String>,
}

/// A build without hits. Those that its programs report are slots of its record.
pub struct Deployment {
    build: Build,
    texts: Sources,
    lane: String,
}

impl Deployment {
    pub fn of(project: &Project, draft: &Draft, options: &LiveOptions) -> Result<Self> {
        let as_pushed = PushOptions {
            branch: options.branch.clone(),
            label: None,
            base: options.base.clone(),
        };
        let mut texts = draft.texts.clone();
        let mut build = build(project, draft.record.clone(), false, &as_pushed, &mut texts)?;

        // Each instance of the same sources has to come to the same deployment.
        let record = &mut build.record;
        record.counts = None;
        // The hashes of the other code show whether what was deployed of it apart is outdated.
        if let Some(inputs) = &mut record.inputs {
            inputs.retain(|it| it.has_text);
            inputs
                .iter_mut()
                .for_each(|it| (it.has_text, it.keepers) = (false, Vec::new()));
        }
        (record.origin.label, record.origin.unix_time) = (None, 0);
        if let Ok(change) = &mut build.change {
            change.base_record = BaseRecord::Absent;
            (change.files).retain(|it| {
                it.old_text.is_some() || it.previous_path.is_some() || it.lost_lines.is_empty()
            });
            change.files.iter_mut().for_each(|it| it.lost_lines.clear());
        }
        let lane = options.lane.as_ref().or(record.origin.branch.as_ref());
        let lane = lane.map_or(DEFAULT_LANE, String::as_str).to_owned();
        Ok(Self { build, texts, lane })
    }

    pub fn register(&mut self, project: &Project, options: &LiveOptions) -> Result<Deployed> {
        let (server, name) = (&options.server, &*options.project);
        let service = options.service.as_ref().map(ProjectPath::as_str);
        let send = |parcel: &[u8]| server.deploy(name, (&self.lane, service), parcel);
        upload(
            project,
            (server, name),
            (&self.build, &mut self.texts),
            send,
        )
    }
}
