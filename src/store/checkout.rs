//! Brings a commit's files into the work tree and git's index, and touches no other path.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use gix::index::entry::{Flags, Mode, Stat};
use gix::index::fs::Metadata;
use sha1::{Digest, Sha1};

use super::commit::File;
use super::recovery::JournalEntry;
use super::{ObjectId, Store, disk};
use crate::error::{At, Error, Result};

/// A path and the blob that git's index should have there, with whether it is executable.
pub(super) type Staged<'a> = (&'a str, Option<(ObjectId, bool)>);

impl Store {
    pub(super) fn git_index(&self) -> Result<gix::index::File> {
        let options = gix::index::decode::Options { thread_limit: Some(1), ..Default::default() };
        Ok(gix::index::File::at_or_default(
            self.git_dir().join("index"),
            self.repo.object_hash(),
            true,
            options,
        )?)
    }

    /// Refuses to overwrite anything uncommitted, and notes what taking each step back would need.
    pub(super) fn plan_checkout(
        &self,
        index: &gix::index::File,
        files: &[File],
    ) -> Result<Vec<JournalEntry>> {
        let plan = |File { path, before, after, edit }: &File| {
            let on_disk = self.read_work_file(path)?;
            let id = on_disk.as_deref().map(|bytes| self.blob_id(bytes)).transpose()?;
            let staged = index.entry_by_path(path.as_str().into()).map(|entry| entry.id);
            let is_adopted = edit.adopts.is_some() && edit.adopts == on_disk;
            let is_unedited =
                on_disk.as_deref().map_or(Ok(true), |bytes| self.is_checkout_of(bytes, *before))?;
            let keeps_file = is_unedited || is_adopted || id == *after;
            let keeps_staged =
                staged == *before || staged == *after || (is_adopted && staged == id);
            if !(keeps_file && keeps_staged) && edit.carry.is_none() {
                return Err(Error::Uncommitted(path[self.prefix.len()..].to_owned()));
            }
            Ok(JournalEntry {
                path: path.clone(),
                after: after.map(|id| id.to_string()),
                rewrites: keeps_file && id != *after,
                uncommitted: on_disk.filter(|_| keeps_file && !is_unedited && id != *after),
            })
        };
        files.iter().map(plan).collect()
    }

    pub(super) fn check_out(
        &self,
        index: gix::index::File,
        files: &[File],
        plan: &[JournalEntry],
    ) -> Result<()> {
        for (file, _) in files.iter().zip(plan).filter(|(_, entry)| entry.rewrites) {
            match (&file.edit.content, file.after) {
                (Some(staged), _) if staged.exists() => {
                    self.place(staged, &file.path, file.edit.executable)?
                }
                // An earlier attempt moved the staged file, and was taken back.
                (_, Some(id)) => {
                    self.write_work_file(&file.path, &self.blob(id)?, file.edit.executable)?
                }
                (_, None) => self.remove_work_file(&file.path)?,
            }
        }
        let staged = files.iter().map(|file| {
            let blob = self.carry_edits(&index, file)?.or(file.after);
            Ok((file.path.as_str(), blob.map(|id| (id, file.edit.executable))))
        });
        let staged = staged.collect::<Result<Vec<_>>>()?;
        self.update_git_index(index, &staged, files.iter().all(|file| file.edit.carry.is_none()))
    }

    /// Changes an edited file as its commit does, so that committing the edit takes nothing back.
    /// Returns the blob for git's index, if an edit is staged there.
    fn carry_edits(&self, index: &gix::index::File, file: &File) -> Result<Option<ObjectId>> {
        let Some(rewrite) = file.edit.carry else { return Ok(None) };
        if let Some(bytes) = self.read_work_file(&file.path)?.and_then(|bytes| rewrite(&bytes)) {
            self.write_work_file(&file.path, &bytes, false)?;
        }
        let staged = index.entry_by_path(file.path.as_str().into()).map(|entry| entry.id);
        let Some(id) = staged.filter(|_| staged != file.before) else { return Ok(None) };
        Ok(Some(match rewrite(&self.blob(id)?) {
            Some(bytes) => self.repo.write_blob(bytes)?.detach(),
            None => id,
        }))
    }

    /// `on_disk` says that the work tree is known to hold these blobs, so git need not read them.
    pub(super) fn update_git_index(
        &self,
        mut index: gix::index::File,
        staged: &[Staged<'_>],
        on_disk: bool,
    ) -> Result<()> {
        let stat = |path: &str| {
            Stat::from_fs(&Metadata::from_path_no_follow(&self.work_tree.join(path)).ok()?).ok()
        };
        // Git trusts an entry that is older than the index file. One edited in the second that the old
        // index was written in must not gain that trust from a newer file, so its size is cleared.
        let written = index.timestamp().unix_seconds();
        for (entry, path) in index.entries_mut_with_paths() {
            if i64::from(entry.stat.mtime.secs) >= written
                && stat(&path.to_string()).is_none_or(|now| now.mtime != entry.stat.mtime)
            {
                entry.stat.size = 0;
            }
        }
        for range in staged
            .iter()
            .filter_map(|(path, _)| index.entry_range((*path).into()))
            .collect::<Vec<_>>()
        {
            index.entries_mut()[range]
                .iter_mut()
                .for_each(|entry| entry.flags.insert(Flags::REMOVE));
        }
        index.remove_entries(|_, _, entry| entry.flags.contains(Flags::REMOVE));
        for &(path, blob) in staged {
            let Some((id, executable)) = blob else { continue };
            let mode = if executable { Mode::FILE_EXECUTABLE } else { Mode::FILE };
            let stat = stat(path).filter(|_| on_disk).unwrap_or_default();
            index.dangerously_push_entry(stat, id, Flags::empty(), mode, path.into());
        }
        index.sort_entries();
        index.remove_tree();

        let next = self.git_dir().join("heeded-index");
        // The checksum guards against damage, not forgery, so it needs none of the slow collision
        // detection that gix would give it.
        let mut bytes = Vec::with_capacity(index.path_backing().len() * 2);
        gix::index::State::write_to(&index, &mut bytes, Default::default())?;
        bytes.extend(Sha1::digest(&bytes));
        fs::write(&next, bytes).and_then(|()| disk::sync(&next)).at(&next)?;
        fs::rename(&next, index.path()).at(index.path())
    }

    /// A file of the work tree. No part of its path may be a link: a pulled ledger could aim one anywhere.
    pub(super) fn read_work_file(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let mut reached = self.work_tree.clone();
        for name in path.split('/') {
            reached.push(name);
            match disk::if_present(fs::symlink_metadata(&reached)).at(&reached)? {
                None => return Ok(None),
                Some(found) if found.is_symlink() => {
                    let link = reached.strip_prefix(&self.dir).unwrap_or(&reached);
                    return Err(Error::UnsafePath(link.display().to_string()));
                }
                Some(_) => {}
            }
        }
        fs::read(&reached).at(&reached).map(Some)
    }

    pub(super) fn write_work_file(&self, path: &str, bytes: &[u8], executable: bool) -> Result<()> {
        let staged = self.private_dir().join("next-file");
        disk::if_present(fs::remove_file(&staged))
            .and_then(|_| fs::write(&staged, bytes))
            .at(&staged)?;
        self.place(&staged, path, executable)
    }

    fn place(&self, staged: &Path, path: &str, executable: bool) -> Result<()> {
        let target = self.work_tree.join(path);
        if executable {
            disk::set_mode(staged, 0o755).at(staged)?;
        }
        fs::create_dir_all(target.with_file_name("")).at(&target)?;
        match fs::rename(staged, &target) {
            Err(error) if error.kind() == ErrorKind::CrossesDevices => {
                fs::copy(staged, &target).map(drop)
            }
            moved => moved,
        }
        .at(target)
    }

    pub(super) fn remove_work_file(&self, path: &str) -> Result<()> {
        let target = self.work_tree.join(path);
        disk::if_present(fs::remove_file(&target)).at(&target)?;
        let mut folders = target.ancestors().skip(1).take_while(|folder| *folder != self.dir);
        folders.all(|folder| fs::remove_dir(folder).is_ok());
        Ok(())
    }

    pub(super) fn blob_id(&self, bytes: &[u8]) -> Result<ObjectId> {
        Ok(gix::objs::compute_hash(self.repo.object_hash(), gix::objs::Kind::Blob, bytes)?)
    }

    /// Whether `bytes` are `blob` as git checks it out, which may be with CRLF.
    pub(super) fn is_checkout_of(&self, bytes: &[u8], blob: Option<ObjectId>) -> Result<bool> {
        use gix::bstr::ByteSlice;
        let Some(blob) = blob else { return Ok(false) };
        Ok(self.blob_id(bytes)? == blob || self.blob_id(&bytes.replace("\r\n", "\n"))? == blob)
    }
}
