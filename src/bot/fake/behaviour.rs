//! The traits that a test can give a fake game: how it starts, how it ends, and its quirks.

use crate::board::{Rule, Setup};
use crate::game::Dealer;
use crate::input::KeyStroke;
use crate::profile::Chord;

/// How a new game starts.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::bot) enum Restart {
    Key(KeyStroke),
    Face,
    RoundArrow,
    /// A mine that never changes, in the place of the face.
    Mine,
    /// "Easy" in a window that is open beside that of the board.
    Launcher,
    /// A button with these words above the board, between "Quit" and "Share".
    Button(&'static str),
    /// Any click on the board of a finished game.
    ClickOnBoard,
    /// "New" in the menu "Game".
    Menu,
    /// A level with these words in the menu "Game".
    LevelInMenu(&'static str),
    /// "Beginner" in the submenu that these words of the menu "Game" open.
    Submenu(&'static str),
}

/// What a game shows when it ends.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::bot) enum Ending {
    Nothing,
    /// A window with no words, after a win. This key closes it.
    Dialog(KeyStroke),
    /// The whole window dims, and a box over the board has these lines: the message for a win, the
    /// one for a loss, and the button that closes it. "Play again" starts a game too.
    Overlay([&'static str; 3]),
    /// A box with "OK" above the board. The last click is painted only once it has gone.
    Alert,
    /// A window that asks "Play again?". Anything but "Yes" quits the game.
    Question,
}

/// What real clones have been seen to do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::bot) enum Quirk {
    /// It runs in a browser.
    Browser,
    /// A right click opens the browser's menu.
    ContextMenu,
    /// It does so only once the game is over.
    MenuAfterEnd,
    /// A right click opens its cell, as a left one does.
    RightClickOpens,
    /// Its flag looks like a 4, on a colour of its own.
    FlagLikeDigit,
    /// Its flag looks like an empty cell, as it does when its picture is missing.
    EmptyFlags,
    /// A flag cannot be taken off, and a left click opens its cell.
    FlagsStay,
    /// Its right click only ever sets or clears a question mark.
    OnlyQuestionMarks,
    /// A flagged cell takes no click at all.
    FlagsBlock,
    /// A right click sets its flag, and the browser's menu opens a moment later.
    LateMenu,
    /// The right click that wins it opens the browser's menu, once the alert has been closed.
    MenuWaitsForAlert,
    /// A flag makes its row half as tall again, and pushes the rows below it down.
    TallFlags,
    /// A cell whose flag has been taken off keeps a spot.
    FlagsLeaveSpot,
    /// Such a cell keeps a dark line at its top.
    FlagsLeaveLine,
    /// Such a cell looks like an empty one.
    FlagsLeaveEmptyCell,
    /// Its empty cells have a dot.
    DottedEmpties,
    /// The mine that was hit says "Bomb", and has no picture.
    WordOnHit,
    /// The picture of its question mark loads late, and the cell looks covered until then.
    LateQuestionMark,
    /// A tip beside the pointer hides cells.
    Tip,
    /// The cell under the pointer lights up.
    Hover,
    /// The cell of the last click stays lit.
    Cursor,
    /// It asks where the pointer is a frame after the click.
    LatePointer,
    /// The same at 25 frames a second.
    VeryLatePointer,
    /// It misses a key or a click on a button that is shorter than a person's, although its cells take those.
    PolledButtons,
    /// Opened cells fade in.
    Fades,
    /// It paints a quarter of a second after each click.
    SlowPaint,
    /// Its ending appears half a second after the last click.
    LateEnding,
    /// The same after two seconds.
    VeryLateEnding,
    /// The first click may hit a mine.
    Unprotected,
    /// A loss shows no mine but the one that was hit.
    OneMine,
    /// Its alert dims the window, and the last click is painted a moment after that has gone.
    AlertDims,
    /// Each new board turns pale after this many captures.
    PaleAfter(usize),
    /// The mine that was hit shows a 1 on red, and no mine.
    NumberOnHit,
    /// The mine that was hit looks just like a 1.
    HitLikeOne,
    /// "Easy" stands above its board, and nothing names the game.
    OnlyLevel,
    /// The page moves the board down with the first click of each game.
    Shifts,
    /// The same by a pixel less than a row.
    ShiftsByRow,
    /// A column is four pixels wider once a cell in it has been opened.
    WideningColumns,
    /// Such a column is two fifths wider, and its cells fill it.
    StretchedColumns,
    /// A column is a third narrower once all its cells are open.
    ShrinkingColumns,
    /// The first click stretches the rows at the top, and squeezes all others.
    SqueezedRows,
    /// The first covered cell has the ring of the focus.
    FocusRing,
    /// The page pushes a new board down by half a cell, just after it has first been captured.
    SettlesLate,
    /// Each of the first three results moves the whole page, as a list of scores does that grows.
    ScoresMovePage,
    /// Its numbers overlook the mine below and to the right.
    Miscounts,
    /// The click on the board that starts a game also opens that cell.
    OpensOnRestart,
    /// The first clicks of its second to fifth game hit a mine.
    UnluckyRestarts,
    /// A new game whose mines are given begins with its last cell opened.
    OpensLastCell,
    /// Each game is in a window of its own, and a dialog names no owner.
    NewWindows,
    /// The window of the first game's message stays open behind those of later games.
    MessageStays,
    /// Its start page is a window of its own, which is open from the start. The board's window closes
    /// when that is needed.
    Launcher,
    /// Its dialog does not block the game, and goes behind it when the game is raised.
    DialogBlocksNothing,
    /// The question of its dialog is in the title alone.
    QuestionInTitle,
    /// It keeps the pointer for itself while its dialog is open, so that only keys reach that.
    KeepsPointer,
    /// Its dialog stays blank for five seconds, and takes keys all the same.
    UnpaintedDialog,
    /// Its dialog asks in words that the bot does not know.
    ForeignQuestion,
    /// Its dialog asks "Quit now?". "Yes" does that, and Escape closes the dialog.
    AsksToQuit,
    /// Its dialog asks "Quit?". "Yes" does that, and the other button is "Restart".
    AsksToQuitBesideRestart,
    /// Its dialog asks "Reset the game?". "Yes" deals the same mines again, and Escape closes the dialog.
    AsksToReset,
    /// Its dialog asks nothing, and offers "Easy" and "Quit".
    LevelInDialog,
    /// The same with "Main menu" and "Quit".
    MenuInDialog,
    /// Its menu is drawn into its window, and is no window of its own. "New game" opens it too.
    DrawnMenu,
    /// Its menu opens well below the pointer.
    LowMenu,
    /// Its menu hides just the upper edge of the board.
    HighMenu,
    /// The entry of its menu that quits it says "Close".
    ClosesInMenu,
    /// Its dialog asks for a name, and takes no answer but "Cancel". An overlay takes only Return.
    AsksForName,
    /// The entry of its submenu has words that the bot does not know.
    ForeignSubmenu,
    /// Its dialog has no frame, so the system lists it no more than it does a menu.
    FramelessDialog,
    /// Its first board takes no click. Only a new game does.
    DeadFirstBoard,
    /// After a game, no board takes a click until the page has been loaded again.
    NeedsReload,
    /// A fresh board takes no click until "Easy" has been pressed.
    WaitsForLevel,
    /// A fresh board takes no click until "Start" has been pressed, and "Easy" beside that does nothing.
    WaitsForStart,
    /// An empty cell opens none of its neighbours.
    NoOpenings,
    /// Now and then a number comes 0.4 s late, and its cell is blank and teal until then.
    LateNumbers,
    /// The numbers of an opening come one by one over many seconds, and are blank and teal until then.
    SlowOpenings,
    /// An empty cell keeps the pixels of a covered one.
    UnpaintedEmpties,
    /// With `UnpaintedEmpties`, such a cell gains a dash of two pixels.
    SpeckOnEmpties,
    /// An opening goes on at the opposite edge.
    OpeningsWrap,
    /// It paints two frames late, and a left click on an opened cell opens all around it.
    ChordsAnyway,
    /// A new game has its last cell lit up until the first click, as if the pointer were there.
    /// That cell has the board's rounded corner, so no other looks like it.
    StaleHover,
    /// Its ending pushes the board down by more than a row, until the next game.
    EndingPushesBoard,
    /// The same by less than half a row.
    EndingNudgesBoard,
    /// Confetti falls over the board for as long as a won game is shown.
    Confetti,
    /// A light runs over the cells and never stops.
    RunningLight,
    /// It counts one mine twice, so it is won while a safe cell is still closed.
    WinsEarly,
    /// It never notices a win, and a mine may still be opened after one.
    IgnoresWin,
    /// It is won when half of its cells are open.
    WinsAtHalf,
    /// One click on its face gives the game up, and the next starts another.
    TwoClickFace,
    /// It misses a click that comes within 50 ms of the last one that it took.
    MissesQuickClicks,
    /// It misses the first try at every fifth cell, and a double click selects text.
    SelectsText,
    /// Now and then it covers the cell of an earlier click again.
    DropsMoves,
    /// A picture hides the number of the cell that was opened first.
    StartMarker,
    /// A click on a safe cell opens the safe cells around it, and no others.
    OpensNeighbours,
    /// Such a click also opens the next cell but one.
    OpensFurther,
    /// Each new game has two more columns and rows.
    Grows,
    /// Each new game has four columns and rows.
    Shrinks,
    /// Once it is over, each click on a closed cell sets or clears a mark.
    MarksAfterEnd,
    /// The second board is only a picture, and a click on it brings the next in another place.
    Preview,
    /// A guess that hits a mine does nothing at all.
    IgnoresMines,
    /// Its last row takes no click.
    DeadLastRow,
    /// It shows three hearts, and a mine that is hit takes one away. The mine stays in view.
    Lives,
    /// Once a life is lost, a line below the hearts says "You hit a mine".
    TellsOfLostLife,
    /// It shows one heart fewer than it has lives.
    LifeWithoutHeart,
    /// Its lives are squares, and not hearts.
    PlainLives,
    /// A box with "OK" tells of each life that is lost.
    AlertsOfLostLife,
    /// Its page is graph paper, to the right of the board.
    GraphPaper,
    /// A mine that costs a life stays covered.
    HidesSurvivedMines,
    /// A new game begins at a page with "Easy" and "Play", and "Play" alone only brings a message.
    StartPage,
    /// "Close" brings that page, but only once the screen has been captured this many more times.
    LateStartPage(usize),
    /// "Close" also starts a new game.
    ClosingRestarts,
    /// "Main menu" brings a page with "Chess" and "Minesweeper".
    ListsGames,
    /// "Restart" brings a prompt for the number of rows, and then one for the columns.
    AsksForSize,
    /// "Restart" brings a form with empty fields for the rows, the columns and the player's name.
    SizeForm,
    /// The button of that form says "Submit".
    SubmitsForm,
    /// That form has no field for the name.
    NamelessForm,
    /// That form stands beside the board. "Start" does nothing while it is empty, and empties it.
    FormBesideBoard,
    /// The window has another size while it shows such a page.
    PageResizes,
    /// "Reset" only takes the board away. "Start" stands far from it, and works only after that.
    FarStart,
    /// That button says "OK", and stands above the board.
    StartSaysOk,
    /// No two of its mines look alike, and none looks like a mine.
    MottledMines,
    /// The mine that was hit shows a star on the ground of the numbers.
    StarOnHit,
    /// A win flags its mines.
    FlagsOnWin,
    /// Its mines are plain red cells.
    RedMines,
    /// The mine that was hit shows an 8, as the box does that stands for a missing letter.
    BoxOnHit,
    /// It takes further clicks after a loss, and a red mine has a drawing that is like no other.
    GoesOnAfterLoss,
    /// A win or a loss puts its message in place of the words on its button.
    ResultOnButton,
    /// Its overlay dims nothing, and has three lines of large text on the first three rows.
    Banner,
    /// Its overlay hides the board in the colour of the covered cells.
    CoverColouredOverlay,
    /// Its overlay lets nothing of the board show through.
    OpaqueOverlay,
    /// Its button for a new game is there only once a game has ended.
    ButtonAfterGame,
    /// Three seconds after a game, its window grows to show that button below the board.
    ButtonComesLate,
    /// A loss shows no mine, and makes the first opened cell look covered.
    LossCoversCell,
    /// A loss opens every cell, and the mines show "-1".
    LossOpensAll,
    /// A loss darkens the whole board.
    DarkLoss,
    /// A win puts a banner under the board, which makes the mines of the last row look empty.
    BannerOverLastRow,
    /// A win turns the mines plain green.
    GreenWin,
    /// Each new game has covered cells of another colour.
    NewThemes,
    /// Its mines look like covered cells, but for their outline.
    FaintMines,
    /// The title of its window names the game.
    Titled,
    /// A heading above its board names the game.
    Heading,
    /// A counter above its board always says "Mines: 5".
    WrongCounter,
    /// Only its title tells of a win, and a right click then starts the next game.
    WinInTitle,
    /// Escape closes its window.
    QuitsOnEscape,
    /// It closes its window at the first click.
    Crashes,
    /// Its window ends a few pixels before its board does.
    TightWindow,
    /// Its mines look like empty cells, as they do when their picture is missing.
    EmptyMines,
}

#[derive(Debug)]
pub(in crate::bot) struct FakeBehaviour {
    pub setup: Setup,
    pub rule: Rule,
    pub chord: Vec<Chord>,
    pub has_question_marks: bool,
    pub win_needs_flags: bool,
    pub restart: Restart,
    /// Starts the same mines again.
    pub replay: Option<KeyStroke>,
    pub ending: Ending,
    pub quirks: Vec<Quirk>,
}

impl FakeBehaviour {
    pub(super) fn new(chance: &mut Dealer) -> Self {
        let mut pick = |choices: &[&'static str]| choices[chance.below(choices.len())];
        let setup = pick(&["9x9/10", "10x8/12", "12x12/22"]).parse().unwrap();
        let [new_game, dialog_key] =
            [pick(&["F2", "n", "Ctrl+N", "r", "", ""]), pick(&["Escape", "Return", "", ""])]
                .map(|key| KeyStroke::try_from(key.to_owned()).ok());
        Self {
            setup,
            rule: [Rule::Classic, Rule::Modern][chance.below(2)],
            chord: [Chord::Middle, Chord::Both, Chord::Left]
                .into_iter()
                .filter(|_| chance.below(2) == 0)
                .collect(),
            has_question_marks: chance.below(2) == 0,
            win_needs_flags: chance.below(3) == 0,
            restart: new_game.map_or(Restart::Face, Restart::Key),
            replay: None,
            ending: dialog_key.map_or(Ending::Nothing, Ending::Dialog),
            quirks: Vec::new(),
        }
    }
}
