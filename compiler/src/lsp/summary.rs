//! The little that is remembered of each file that is not being looked at.

use super::snapshot::{Snapshot, exports};
use frontend::analysis::Options;
use frontend::link::Interface;
use frontend::source::identity;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// How a file relates to others. The default has expired.
#[derive(Default)]
pub struct Summary {
    interfaces: Vec<Interface>,
    /// The file and those that it includes, with their times of change.
    files: Vec<(PathBuf, Option<SystemTime>)>,
}

fn changed_at(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|it| it.modified()).ok()
}

impl Summary {
    pub fn of(path: &Path, options: &Options) -> Summary {
        let snapshot = Snapshot::new(path, options);
        let included =
            snapshot.iter().flat_map(|it| it.sources.files().skip(1)).map(|(_, it)| identity(it.path()));
        let files = included.chain([path.to_owned()]).map(|path| (path.clone(), changed_at(&path))).collect();
        Summary {
            files,
            interfaces: snapshot.into_iter().flat_map(|it| it.units).map(|it| it.interface).collect(),
        }
    }

    pub fn expire(&mut self) {
        *self = Summary::default();
    }

    pub fn is_expired(&self) -> bool {
        self.files.is_empty()
    }

    pub fn is_as_on_disk(&self) -> bool {
        self.files.iter().all(|(path, time)| changed_at(path) == *time)
    }

    pub fn reads(&self, path: &Path) -> bool {
        self.files.iter().any(|(read, _)| read == path)
    }

    pub fn exports(&self, module: &str, name: &str) -> bool {
        self.interfaces.iter().any(|it| exports(it, module, name))
    }

    /// Whether it holds a module of that name which is no program of its own.
    pub fn is_library_named(&self, module: &str) -> bool {
        self.interfaces.iter().any(|it| it.module == module && !it.tasks.iter().any(|task| task.is_main))
    }

    /// Whether it imports `name`, or from a module of that name.
    pub fn imports(&self, name: &str) -> bool {
        self.interfaces.iter().flat_map(|it| &it.imports).any(|it| it.name == name || it.module == name)
    }
}
