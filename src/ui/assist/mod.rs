//! The assistant's window. Another thread watches the game, and plays when the window asks.

mod layout;
mod lettering;
mod map;
mod panel;
mod placement;
mod state;
mod stepping;
mod window;

use std::sync::mpsc::{self, Receiver};

use winit::event_loop::EventLoopProxy;

use super::canvas::{event_loop, refused};
use crate::bot::{Request, Update};
use crate::desktop::DesktopKind;
use crate::error::Result;
use crate::frame::Monitor;
use crate::input::StopSwitch;
use window::AssistWindow;

pub(crate) const ASSIST_KEYS_HELP: &str = "\
N: new game.  S or Space: one step.  C: play what is certain.  E: play to the end.
Esc: stop.  Q: quit.  Point at a cell of the map to see its reason.
In the review of a game, Left and Right step, M goes to the guess or mistake before, and Home and End
to either end.  R opens the last review again, and Esc leaves it.";

pub(crate) enum News {
    /// It comes first.
    Desktop {
        system: String,
        monitors: Vec<Monitor>,
        ways_to_stop: &'static str,
    },
    Seen(Update),
    /// How the last request went.
    Done(Result<()>),
    /// The other thread has no more to do.
    Over,
}

/// The other thread's end of its line to the window. The window closes when this is dropped.
pub(crate) struct Line {
    /// It is cut when the window is closed.
    pub requests: Receiver<Request>,
    window: EventLoopProxy<News>,
}

impl Line {
    pub(crate) fn tell(&self, news: News) {
        // The window may have closed, which the next wait for a request finds out.
        let _ = self.window.send_event(news);
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        self.tell(News::Over);
    }
}

/// Runs `work` on a thread of its own, until that or the window ends.
pub(crate) fn show_assistant(
    stop: &StopSwitch,
    work: impl FnOnce(Line) -> Result<()> + Send,
) -> Result<()> {
    let (event_loop, (asks, requests)) = (event_loop()?, mpsc::channel());
    let line = Line { requests, window: event_loop.create_proxy() };
    let mut window = AssistWindow::new(DesktopKind::current()?, asks, stop.clone());
    std::thread::scope(|scope| {
        let worker = scope.spawn(|| work(line));
        let shown = event_loop.run_app(&mut window).map_err(refused);
        let outcome = window.finish();
        let worked = worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        shown.and(outcome).and(worked)
    })
}
