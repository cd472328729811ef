//! The library, as one of the page's workers calls it.
//!
//! A message either way is a list of byte strings. The first is JSON, a [`Request`] or its outcome; the others are files
//! and a ledger's entries. `web/src/engine/worker.ts` is the other end.

mod declarations;
mod fault;
mod host;
mod output;
mod pace;
mod project;
mod records;
mod request;
mod session;
mod shown;

use std::cell::RefCell;

use oddsmith::{
    Cancel, Diagnostic, Roll, Settings,
    internals::{project::rules_file, scenario::decode},
};
use serde::Serialize;

use crate::{project::Project, records::Fault, request::Request, session::Session};

/// What a worker keeps between requests.
#[derive(Default)]
struct Worker {
    /// The byte strings of the request that is being received.
    inbox: Vec<Vec<u8>>,
    session: Option<Session>,
}

thread_local! {
    static WORKER: RefCell<Worker> = RefCell::default();
}

/// Makes room for the next byte string of a request, for the caller to fill.
#[unsafe(no_mangle)]
pub extern "C" fn receive(length: usize) -> *mut u8 {
    let mut bytes = vec![0; length];
    let start = bytes.as_mut_ptr();
    WORKER.with_borrow_mut(|worker| worker.inbox.push(bytes));
    start
}

/// Carries out the request that was received, and sends the reply.
#[unsafe(no_mangle)]
pub extern "C" fn answer() {
    host::report_panics();
    WORKER.with_borrow_mut(|worker| {
        let mut given = std::mem::take(&mut worker.inbox);
        let request = serde_json::from_slice(&given.remove(0)).expect("the page sends only requests");
        if let Err(fault) = worker.carry_out(request, given) {
            host::send_json(&Failure { ok: false, fault: Fault::from(&fault) });
        }
    });
}

#[derive(Serialize)]
struct Failure {
    ok: bool,
    fault: Fault,
}

fn reply(value: impl Serialize, attached: &[Vec<u8>]) {
    #[derive(Serialize)]
    struct Success<T> {
        ok: bool,
        value: T,
    }
    host::send_json(&Success { ok: true, value });
    attached.iter().for_each(|bytes| host::send(bytes));
}

fn reply_with_files(files: Vec<(String, Vec<u8>)>) {
    let (paths, contents): (Vec<_>, Vec<_>) = files.into_iter().unzip();
    reply(paths, &contents);
}

impl Worker {
    fn carry_out(&mut self, request: Request, given: Vec<Vec<u8>>) -> Result<(), Diagnostic> {
        match request {
            Request::Declarations => reply(declarations::declarations(), &[]),
            Request::Decode { path } => reply(decode(&path, &given[0])?, &[]),
            Request::Rules { name } => reply(rules_file(&name)?, &[]),
            Request::Roll { expressions, show, theme } => {
                let arguments: Vec<_> = expressions.iter().map(|text| text.trim()).collect();
                let rolls = Roll::all(&arguments, Settings::default(), &Cancel::default(), &|_| ());
                reply(shown::rolls(&rolls.map_err(|error| fault::for_the_box(error.into()))?, show, theme), &[]);
            }
            Request::Complete { project, path, offset } => {
                reply(Project::new(project, given).complete(&path, offset), &[]);
            }
            Request::Inputs { project } => reply(Project::new(project, given).inputs()?, &[]),
            Request::Open { project } => {
                self.session = None;
                reply(self.session.insert(Session::open(Project::new(project, given))?).controls(), &[]);
            }
            Request::Story { cell, seed } => reply(self.session().story(&cell, seed.as_deref())?, &[]),
            Request::Compile => reply(self.session().compile()?, &[]),
            Request::Learn => reply(self.session().learn(&given)?, &[]),
            Request::Work { parts, patience } => {
                let (worked, entries) = self.session().work(parts, patience, &given.concat())?;
                reply(worked, &entries);
            }
            Request::Help { part, blocks } => {
                let entries = self.session().help(part, blocks, &given.concat())?;
                reply(entries.is_some(), entries.as_slice());
            }
            Request::Sketch { trials, patience, theme } => {
                reply(self.session().sketch(trials.into(), patience, theme)?, &[])
            }
            Request::Report { theme } => reply(self.session().report(theme)?, &[]),
            Request::Files => reply_with_files(self.session().files()?),
            Request::List { name, paths } => reply_with_files(output::lists(&name, paths.iter().zip(&given))),
        }
        Ok(())
    }

    fn session(&mut self) -> &mut Session {
        self.session.as_mut().expect("a project is opened first")
    }
}
